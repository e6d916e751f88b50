package dev.ringfort.server.tls;

import dev.ringfort.admin.tls.Credentials;
import dev.ringfort.admin.tls.CredentialsException;
import dev.ringfort.admin.tls.Validity;
import dev.ringfort.core.port.Loop;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's certificates, as its folder last held sound ones. Open connections keep those that they began with. Safe on any thread. */
public final class NodeTls {
    private static final Logger LOG = LoggerFactory.getLogger(NodeTls.class);
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
    private static final Duration BETWEEN_REMINDERS = Duration.ofDays(1);

    /** Files that are replaced one after another do not fit for a moment, which is worth no warning. */
    private static final int LOOKS_BEFORE_WARNING = 5;

    private record Loaded(Map<String, String> files, Credentials credentials, SSLContext context) {}

    private final CredentialsFolder folder;
    private final List<InetAddress> addresses;
    private volatile Loaded loaded;

    /** The watching loop's own. */
    private int failedLooks;

    /** Throws a {@link CredentialsException}. */
    public NodeTls(Path folder, InetAddress address) {
        this.folder = new CredentialsFolder(folder);
        this.addresses = List.of(address);
        loaded = this.folder.parse(Credentials.FILES, this::load);
    }

    /** Follows the folder for as long as the loop runs. The loop may wait for a disk. */
    public void watchOn(Loop loop) {
        loop.execute(() -> look(loop));
        loop.execute(() -> remind(loop));
    }

    public Credentials credentials() {
        return loaded.credentials();
    }

    /** Makes each engine with the certificates of that moment. */
    public SSLContext context() {
        return new LatestContext(() -> loaded.context());
    }

    private Loaded load(Map<String, String> files) {
        Credentials credentials = Credentials.parse(files);
        return new Loaded(files, credentials, credentials.context(addresses));
    }

    private void look(Loop loop) {
        loop.schedule(BETWEEN_LOOKS, () -> look(loop));
        try {
            if (!folder.read(Credentials.FILES).equals(loaded.files())) {
                loaded = folder.parse(Credentials.FILES, this::load);
                LOG.info(
                        "Loaded new certificates, which hold until {}.",
                        credentials().validity().until());
            }
            failedLooks = 0;
        } catch (CredentialsException e) {
            if (++failedLooks == LOOKS_BEFORE_WARNING) {
                LOG.warn("Keeping the certificates that are in use: {}.", e.getMessage());
            }
        }
    }

    private void remind(Loop loop) {
        loop.schedule(BETWEEN_REMINDERS, () -> remind(loop));
        Validity validity = credentials().validity();
        if (validity.isOverdue(Instant.now())) {
            LOG.warn(
                    "The certificate in {} ends at {}, and then no node or client can connect. Renew it.",
                    folder.path(),
                    validity.until());
        }
    }
}
