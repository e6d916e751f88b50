package dev.ringfort.server.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Operation;
import dev.ringfort.server.protocol.frame.ErrorCode;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class TimingsTest {
    private final Timings timings = new Timings();

    @Test
    void aBucketTakesItsOwnBoundAndTheLastTakesTheRest() {
        long bound = Timings.BOUNDS.getFirst().toNanos();
        timings.record(Operation.READ, Level.ONE, bound, null);
        timings.record(Operation.READ, Level.ONE, bound + 1, null);
        timings.record(Operation.READ, Level.ONE, Duration.ofHours(1).toNanos(), ErrorCode.READ_TIMEOUT);

        assertThat(timings.snapshot()).singleElement().satisfies(series -> {
            assertThat(series.buckets()).startsWith(1L, 1L, 0L).endsWith(0L, 1L);
            assertThat(series.total()).isEqualTo(Duration.ofHours(1).plusNanos(2 * bound));
            assertThat(series.errors()).containsEntry(ErrorCode.READ_TIMEOUT, 1L);
        });
    }

    @Test
    void recordingAllocatesNothing() {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int requests = 1_000_000;
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < requests; i++) {
            timings.record(Operation.WRITE, Level.QUORUM, i, ErrorCode.OVERLOADED);
        }

        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(requests);
    }
}
