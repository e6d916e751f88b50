package dev.ringfort.cluster.node;

import dev.ringfort.cluster.identity.Enrollment;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Identity;
import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.cluster.metadatalog.MetadataFile;
import dev.ringfort.cluster.metadatalog.Retirement;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.port.SealedFile;
import dev.ringfort.storage.store.Store;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The layout of a node's folder, and the checks that keep it from being opened as something it is not. */
final class DataFolder {
    static final String RETIRED = "retired";

    private final NodeSettings settings;
    private final Ports ports;
    private final SealedFile identityFile;
    private final Retirement retirement;

    DataFolder(NodeSettings settings, Ports ports) {
        this.settings = settings;
        this.ports = ports;
        this.identityFile =
                new SealedFile(ports.disk(), settings.folder().resolve("identity"), "identity", Identity.FORMAT);
        this.retirement = new Retirement(settings.folder().resolve(RETIRED), ports);
    }

    Path store() {
        return settings.folder().resolve("store");
    }

    Path votes() {
        return settings.folder().resolve("votes");
    }

    Path hints() {
        return settings.folder().resolve("hints");
    }

    Path batches() {
        return settings.folder().resolve("batches");
    }

    Path addresses() {
        return settings.folder().resolve("addresses");
    }

    Path witnesses() {
        return settings.folder().resolve("witnesses");
    }

    Path copied() {
        return settings.folder().resolve("copied");
    }

    Path claim() {
        return settings.folder().resolve("claim");
    }

    Retirement retirement() {
        return retirement;
    }

    MetadataFile metadata() {
        return new MetadataFile(ports.disk(), settings.folder().resolve("metadata"));
    }

    /** The folder's identity, which is made if the folder is new. */
    Identity open() {
        retirement.refuseIfRetired();
        Identity stored = identityFile.readByVersion(Identity::decode).orElseGet(this::create);
        Enrollment enrollment = stored.enrollment();
        if (enrollment == null) {
            return new Identity(
                    stored.id(),
                    Objects.requireNonNullElse(settings.datacenter(), NodeSettings.DEFAULT_DATACENTER),
                    null);
        }
        // Without its data the node would answer reads as if nothing had ever been written.
        if (!Store.isIn(store(), ports.disk())) {
            throw new StartupException(
                    "%s or its commit log is missing, so this member has lost writes that it acknowledged. Restore the folder, or start a node with an empty one and --replace %s."
                            .formatted(store(), stored.id()));
        }
        requireUnchanged("datacenter", stored.datacenter(), settings.datacenter());
        requireUnchanged("rack", enrollment.rack(), settings.rack());
        return stored;
    }

    void save(Identity identity) {
        identityFile.write(identity::encode);
    }

    private Identity create() {
        if (ports.disk().exists(store())) {
            throw new StartupException(
                    "%s holds data but no identity file, so its node is unknown. Restore the file, or use an empty folder."
                            .formatted(settings.folder()));
        }
        ports.disk().createFolder(settings.folder());
        metadata().createEmpty();
        var identity = new Identity(HostId.random(ports.random()), NodeSettings.DEFAULT_DATACENTER, null);
        save(identity);
        return identity;
    }

    private void requireUnchanged(String what, String stored, @Nullable String given) {
        if (given != null && !given.equals(stored)) {
            throw new StartupException("%s belongs to a node in %s '%s', not '%s'. A node cannot change its %s."
                    .formatted(settings.folder(), what, stored, given, what));
        }
    }
}
