package dev.ringfort.operator.survey;

import dev.ringfort.admin.NodeInfo;
import dev.ringfort.admin.Ring;
import dev.ringfort.admin.Throughput;
import java.net.InetSocketAddress;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the node in a pod said when it was asked. */
public sealed interface Answer {

    /** Nothing: it may hold data or not, and may serve or not. */
    record Silent() implements Answer {}

    /** It has no data and awaits enrollment. */
    record Empty(InetSocketAddress address, UUID hostId) implements Answer {}

    /**
     * It belongs to a cluster, though not necessarily to the one whose pod it runs in.
     *
     * @param ring its view, once it has one
     * @param throughput its limit for streaming, which is asked for only while data moves
     * @param credentials the fingerprint of the certificates that it has loaded
     */
    record Enrolled(
            InetSocketAddress address,
            UUID hostId,
            UUID clusterId,
            NodeInfo.State state,
            @Nullable Ring ring,
            @Nullable Throughput throughput,
            @Nullable String credentials)
            implements Answer {

        public boolean serving() {
            return state == NodeInfo.State.SERVING && ring != null;
        }

        /** Whether it hears from a member. It does from itself. */
        public boolean seesUp(UUID member) {
            return ring != null
                    && ring.members().stream().anyMatch(known -> known.hostId().equals(member) && known.up());
        }
    }
}
