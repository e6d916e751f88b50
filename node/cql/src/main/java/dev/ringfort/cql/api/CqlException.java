package dev.ringfort.cql.api;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import java.net.InetAddress;
import java.util.List;

/** A request's failure, with all that the protocol's error body needs. Any other exception is a fault of the server. */
public abstract sealed class CqlException extends RuntimeException {
    private static final int LONGEST_MESSAGE = 4096;

    /** What was being written, by the protocol's names. */
    public enum WriteType {
        SIMPLE,
        BATCH,
        UNLOGGED_BATCH,
        BATCH_LOG,
        COUNTER,
        CAS
    }

    /** How many replicas a level needed, and how many were alive or answered. */
    public record Shortfall(Level consistency, int required, int obtained) {}

    private CqlException(String message) {
        super(
                message.length() > LONGEST_MESSAGE ? message.substring(0, LONGEST_MESSAGE) + "..." : message,
                null,
                false,
                false);
    }

    /** Never null, and short enough for the protocol's [string]. */
    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    public static final class Syntax extends CqlException {
        public Syntax(String message) {
            super(message);
        }
    }

    public static final class Invalid extends CqlException {
        public Invalid(String message) {
            super(message);
        }
    }

    public static final class Config extends CqlException {
        public Config(String message) {
            super(message);
        }
    }

    public static final class Unauthorized extends CqlException {
        private final boolean endsConnection;

        public Unauthorized(String message) {
            this(message, false);
        }

        private Unauthorized(String message, boolean endsConnection) {
            super(message);
            this.endsConnection = endsConnection;
        }

        /** For a session that can never be served again, though a new one can. Drivers open one when theirs is closed. */
        public static Unauthorized untilReconnected(String message) {
            return new Unauthorized(message, true);
        }

        public boolean endsConnection() {
            return endsConnection;
        }
    }

    public static final class Overloaded extends CqlException {
        public Overloaded(String message) {
            super(message);
        }
    }

    /** The request broke the protocol in a way that only CQL can see, as a forged paging state does. */
    public static final class Protocol extends CqlException {
        public Protocol(String message) {
            super(message);
        }
    }

    public static final class AlreadyExists extends CqlException {
        private final String keyspace;
        private final String table;

        /** @param table empty if it is the keyspace that exists */
        public AlreadyExists(String keyspace, String table) {
            super((table.isEmpty() ? "Keyspace " + keyspace : "Table " + keyspace + "." + table)
                    + " already exists. Add IF NOT EXISTS to accept that.");
            this.keyspace = keyspace;
            this.table = table;
        }

        public String keyspace() {
            return keyspace;
        }

        public String table() {
            return table;
        }
    }

    /** A built-in function or operator has no result for its arguments, as when it divides by zero. */
    public static final class FunctionFailure extends CqlException {
        private final String function;
        private final List<String> parameters;

        public FunctionFailure(String message, String function, List<String> parameters) {
            super(message);
            this.function = function;
            this.parameters = parameters;
        }

        public String function() {
            return function;
        }

        /** The names of their types. */
        public List<String> parameters() {
            return parameters;
        }
    }

    public static final class Unprepared extends CqlException {
        private final Bytes id;

        public Unprepared(Bytes id) {
            super("This node does not hold the prepared statement " + id + ". Prepare it again.");
            this.id = id;
        }

        public Bytes id() {
            return id;
        }
    }

    /** Too few replicas took part. */
    public abstract static sealed class TooFewReplicas extends CqlException {
        private final Shortfall shortfall;

        private TooFewReplicas(String message, Shortfall shortfall) {
            super(message);
            this.shortfall = shortfall;
        }

        public Shortfall shortfall() {
            return shortfall;
        }
    }

    public static final class Unavailable extends TooFewReplicas {
        public Unavailable(String message, Shortfall shortfall) {
            super(message, shortfall);
        }
    }

    public static final class WriteTimeout extends TooFewReplicas {
        private final WriteType writeType;

        public WriteTimeout(String message, Shortfall shortfall, WriteType writeType) {
            super(message, shortfall);
            this.writeType = writeType;
        }

        public WriteType writeType() {
            return writeType;
        }
    }

    public static final class ReadTimeout extends TooFewReplicas {
        private final boolean dataPresent;

        public ReadTimeout(String message, Shortfall shortfall, boolean dataPresent) {
            super(message, shortfall);
            this.dataPresent = dataPresent;
        }

        public boolean dataPresent() {
            return dataPresent;
        }
    }

    public static final class WriteFailure extends TooFewReplicas {
        private final List<InetAddress> failed;
        private final WriteType writeType;

        public WriteFailure(String message, Shortfall shortfall, List<InetAddress> failed, WriteType writeType) {
            super(message, shortfall);
            this.failed = failed;
            this.writeType = writeType;
        }

        /** The replicas that failed; the message has their reasons. */
        public List<InetAddress> failed() {
            return failed;
        }

        public WriteType writeType() {
            return writeType;
        }
    }

    public static final class ReadFailure extends TooFewReplicas {
        private final List<InetAddress> failed;
        private final boolean dataPresent;

        public ReadFailure(String message, Shortfall shortfall, List<InetAddress> failed, boolean dataPresent) {
            super(message, shortfall);
            this.failed = failed;
            this.dataPresent = dataPresent;
        }

        /** The replicas that failed; the message has their reasons. */
        public List<InetAddress> failed() {
            return failed;
        }

        public boolean dataPresent() {
            return dataPresent;
        }
    }
}
