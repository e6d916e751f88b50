package dev.ringfort.cluster.coordination;

import dev.ringfort.cluster.metadatalog.Stamp;

/** A replica knows newer metadata than the request was routed by. The coordinator catches up and routes it again. */
final class OutdatedRoute extends RuntimeException {
    final Stamp newer;

    /** What the client is told if the request cannot be routed again. */
    final CoordinationException otherwise;

    OutdatedRoute(Stamp newer, CoordinationException otherwise) {
        super("the placement changed at epoch " + newer.epoch(), null, false, false);
        this.newer = newer;
        this.otherwise = otherwise;
    }
}
