package dev.ringfort.e2e.trial;

import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.response.result.Rows;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What came of a request. */
sealed interface Reply {
    /** A write's acknowledgement, or one page of a read. */
    record Done(List<List<ByteBuffer>> rows, @Nullable ByteBuffer pagingState) implements Reply {}

    record Refused(int code, String message) implements Reply {
        boolean isTimeout() {
            return code == ProtocolConstants.ErrorCode.WRITE_TIMEOUT
                    || code == ProtocolConstants.ErrorCode.READ_TIMEOUT;
        }

        boolean isFromLoad() {
            return isTimeout() || code == ProtocolConstants.ErrorCode.OVERLOADED;
        }

        @Override
        public String toString() {
            return "error 0x%04x \"%s\"".formatted(code, message);
        }
    }

    /** The connection ended first. */
    record Lost(String cause) implements Reply {}

    static Reply of(Message message) {
        return switch (message) {
            case com.datastax.oss.protocol.internal.response.Error error -> new Refused(error.code, error.message);
            case Rows page -> new Done(List.copyOf(page.getData()), page.getMetadata().pagingState);
            default -> new Done(List.of(), null);
        };
    }

    /** For a request that had to succeed. */
    default Done orViolation(String request) {
        if (this instanceof Done done) {
            return done;
        }
        throw new Violation("%s got %s", request, this);
    }
}
