package dev.ringfort.cluster.movement;

import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.core.port.Futures;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drops the ranges that moves have taken from this node. Repeating it is cheap, so it also runs at every start. Safe on any thread. */
record Cleanup(Site site) {
    private static final Logger LOG = LoggerFactory.getLogger(Cleanup.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(10);

    /** The data of a node that was declared lost may be all that is left of some writes. */
    void runUntilDone() {
        if (site.metadata().isFullMember(site.self())) {
            Futures.then(site.cleanUp(), _ -> {}, failure -> {
                LOG.warn("Data that moved away stays for now: {}", CallException.describe(failure));
                site.control().schedule(PAUSE_AFTER_FAILURE, this::runUntilDone);
            });
        }
    }
}
