package dev.ringfort.cql.expression;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Numbers;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** The state of one aggregate over the rows of a group or the elements of a collection. For one thread. */
public interface Accumulator {
    /** Takes a value that is not null. */
    void add(Bytes value);

    @Nullable
    Bytes result();

    /** The bytes that it holds, if they can be many. */
    default long size() {
        return 0;
    }

    /** Lets go of the page that its values came from. */
    default void detach() {}

    final class Count implements Accumulator {
        private long count;

        @Override
        public void add(Bytes value) {
            count++;
        }

        @Override
        public Bytes result() {
            return Numbers.ofLong(count);
        }
    }

    /** The least value in an order, and of equal ones the first. */
    final class Least implements Accumulator {
        private final Comparator<Bytes> order;
        private @Nullable Bytes least;

        public Least(Comparator<Bytes> order) {
            this.order = order;
        }

        @Override
        public void add(Bytes value) {
            if (least == null || order.compare(value, least) < 0) {
                least = value;
            }
        }

        @Override
        public @Nullable Bytes result() {
            return least;
        }

        @Override
        public long size() {
            return least == null ? 0 : least.length();
        }

        @Override
        public void detach() {
            least = least == null ? null : least.detached();
        }
    }
}
