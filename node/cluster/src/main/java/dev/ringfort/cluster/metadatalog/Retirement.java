package dev.ringfort.cluster.metadatalog;

import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.cluster.metadata.Lineage;
import dev.ringfort.cluster.metadata.Standing;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.port.SealedFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The end of a node that has departed, or that a recovery has shut out. It is kept in a file, so that the node does not serve again by
 * restarting where it cannot hear the others. Safe on any thread.
 */
public final class Retirement {
    private static final Logger LOG = LoggerFactory.getLogger(Retirement.class);

    private final SealedFile file;
    private final Ports ports;
    private final AtomicBoolean begun = new AtomicBoolean();
    private final CompletableFuture<String> notice = new CompletableFuture<>();

    public Retirement(Path path, Ports ports) {
        this.file = new SealedFile(ports.disk(), path, "retired", 1);
        this.ports = ports;
    }

    /** Waits for the disk. */
    public void refuseIfRetired() {
        file.read(Decoder::text).ifPresent(stored -> {
            throw new StartupException(stored);
        });
    }

    /** Completes, on the control loop, with what happened and what to do about it. */
    public CompletableFuture<String> notice() {
        return notice;
    }

    public boolean hasBegun() {
        return begun.get();
    }

    /** For a node that finds itself among the departed. */
    public void beginAsDeparted() {
        begin(
                ("This node has left its cluster: it was decommissioned, removed or replaced, and can never rejoin. It serves"
                                + " no clients. To use the machine again, start a new node on it with an empty data folder, in place of %s.")
                        .formatted(file.path().getParent()));
    }

    void begin(Standing.Bar bar, Standing own, Lineage winner) {
        String cause = switch (bar) {
            case LOST_VOTER -> "it was one of the voters that were given up for lost";
            case DIVERGED -> "its metadata, at epoch " + own.epoch() + ", has changes which that generation lacks";
        };
        begin(("This node is retired: `ringfort admin recover-metadata` has formed generation %d of the cluster's"
                        + " metadata, and %s. It can never rejoin, and serves no clients. Its data is untouched; keep"
                        + " %s if it may hold writes that the cluster lacks. To use the machine again, start a new node"
                        + " on it, with an empty data folder and another address. See docs/recovery.md.")
                .formatted(winner.number(), cause, file.path().getParent()));
    }

    private void begin(String text) {
        if (begun.getAndSet(true)) {
            return;
        }
        LOG.warn("{}", text);
        ports.scheduler().io().execute(() -> {
            try {
                file.write(out -> out.text(text));
            } catch (UncheckedIOException failure) {
                LOG.error(
                        "Cannot record that this node is retired, so do not start it again: {}", failure.getMessage());
            }
            ports.scheduler().controlLoop().execute(() -> notice.complete(text));
        });
    }
}
