package dev.ringfort.server.protocol.message;

import dev.ringfort.cql.api.SchemaChange;
import dev.ringfort.server.protocol.frame.BodyWriter;
import java.net.InetSocketAddress;

/** Something that a node tells the clients that have registered for its kind. Constants have the protocol's names. */
public sealed interface Event {
    /** The stream on which events are sent. */
    int STREAM = -1;

    enum Kind {
        TOPOLOGY_CHANGE,
        STATUS_CHANGE,
        SCHEMA_CHANGE
    }

    enum NodeChange {
        NEW_NODE,
        REMOVED_NODE,
        UP,
        DOWN
    }

    Kind kind();

    void encode(BodyWriter out);

    record OfSchema(SchemaChange change) implements Event {
        @Override
        public Kind kind() {
            return Kind.SCHEMA_CHANGE;
        }

        @Override
        public void encode(BodyWriter out) {
            Results.schemaChange(change, out.string(kind().name()));
        }
    }

    record OfNode(NodeChange change, InetSocketAddress node) implements Event {
        @Override
        public Kind kind() {
            return switch (change) {
                case NEW_NODE, REMOVED_NODE -> Kind.TOPOLOGY_CHANGE;
                case UP, DOWN -> Kind.STATUS_CHANGE;
            };
        }

        @Override
        public void encode(BodyWriter out) {
            out.string(kind().name()).string(change.name());
            out.address(node.getAddress()).i32(node.getPort());
        }
    }
}
