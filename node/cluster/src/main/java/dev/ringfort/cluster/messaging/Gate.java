package dev.ringfort.cluster.messaging;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;

/** Decides, at the handshake, how far two nodes of one cluster may deal with each other. Safe on any thread. */
public interface Gate {
    enum Admission {
        FULL,
        /** Their epochs cannot be compared, or one has departed, so nothing may pass but the metadata that one of them is to adopt. */
        METADATA_ONLY,
        NONE
    }

    /** What this node says of itself in a handshake. */
    Bytes standing();

    /** Once this has changed, earlier handshakes no longer say what this node is, or whom it admits. It is read for every call. */
    long generation();

    Admission admit(HostId peer, Bytes standing);

    /** Whether this node has stopped making and answering calls for good, to itself as well. */
    boolean isShut();
}
