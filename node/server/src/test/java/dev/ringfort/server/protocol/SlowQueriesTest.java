package dev.ringfort.server.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Operation;
import dev.ringfort.server.protocol.frame.ErrorCode;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class SlowQueriesTest {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    private final Logger logger = (Logger) LoggerFactory.getLogger(SlowQueries.class);
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();
    private final AtomicLong now = new AtomicLong();
    private final SlowQueries slow = new SlowQueries(Duration.ofSeconds(1), now::get, Runnable::run);

    @BeforeEach
    void listen() {
        log.start();
        logger.addAppender(log);
        logger.setAdditive(false);
        logger.setLevel(ch.qos.logback.classic.Level.WARN);
    }

    @AfterEach
    void stopListening() {
        logger.detachAppender(log);
        logger.setAdditive(true);
        logger.setLevel(null);
    }

    @Test
    void aLineHasNeitherValuesNorPasswords() {
        note("SELECT * FROM t WHERE k = 'secret'");
        note("ALTER ROLE ann WITH /* secret */ PASSWORD = 'secret'");
        note(null);

        String start = "2000 ms, read at ALL for 127.0.153.1, read_timeout: ";
        assertThat(log.list)
                .map(ILoggingEvent::getFormattedMessage)
                .containsExactly(
                        start + "SELECT * FROM t WHERE k = ?", start + "ALTER ROLE ...", start + "(not compiled)");
        assertThat(log.list)
                .noneMatch(event -> event.getKeyValuePairs().toString().contains("secret"));
    }

    @Test
    void afterABurstOneIsLoggedEachSecondAndTheRestAreCounted() {
        now.addAndGet(3600 * SECOND);
        IntStream.range(0, 100).forEach(_ -> note("USE ks"));
        assertThat(log.list).hasSize(SlowQueries.BURST);

        now.addAndGet(SECOND);
        IntStream.range(0, 100).forEach(_ -> note("USE ks"));

        assertThat(log.list).hasSize(SlowQueries.BURST + 1);
        assertThat(log.list.getLast().getFormattedMessage()).contains("after 90 that were not logged");
        assertThat(slow.count()).isEqualTo(200);
    }

    @Test
    void withAThresholdOfZeroNothingIsSlow() {
        assertThat(List.of(slow.isSlow(SECOND - 1), slow.isSlow(SECOND))).containsExactly(false, true);
        assertThat(new SlowQueries(Duration.ZERO, now::get, Runnable::run).isSlow(3600 * SECOND))
                .isFalse();
    }

    private void note(String cql) {
        slow.note(new SlowQueries.Query(
                Operation.READ,
                Level.ALL,
                2 * SECOND,
                ErrorCode.READ_TIMEOUT,
                InetAddress.ofLiteral("127.0.153.1"),
                cql));
    }
}
