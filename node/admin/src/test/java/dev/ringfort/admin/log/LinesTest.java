package dev.ringfort.admin.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.slf4j.event.KeyValuePair;

class LinesTest {
    private static final String TYPED =
            "caf\u00e9 \"$1\"\r\n2027 ERROR forged" + (char) 0x1b + (char) 0x85 + (char) 0x2028;

    private final LoggingEvent event = new LoggingEvent();

    LinesTest() {
        event.setInstant(Instant.EPOCH);
        event.setLevel(Level.WARN);
        event.setLoggerName("dev.ringfort.Part");
        event.setThreadName("loop");
        event.setMessage("Got {}");
        event.setArgumentArray(new Object[] {TYPED});
        event.setMDCPropertyMap(Map.of());
        event.addKeyValuePair(new KeyValuePair("millis", 7L));
        event.setThrowableProxy(new ThrowableProxy(new IllegalStateException(TYPED)));
    }

    @Test
    void neitherAMessageNorAnExceptionCanStartALine() {
        List<String> lines =
                new String(new TextLines().encode(event), UTF_8).lines().toList();

        assertThat(lines.getFirst())
                .isEqualTo(
                        "1970-01-01T00:00:00.000Z WARN  [loop] Part: Got caf\u00e9 \"$1\"\\r\\n2027 ERROR forged\\u001b\\u0085\\u2028");
        assertThat(lines.subList(1, lines.size())).isNotEmpty().allMatch(line -> line.matches("    \\P{Cc}*"));
    }

    @Test
    void jsonIsOneLineThatKeepsEveryCharacter() throws IOException {
        String line = new String(new JsonLines().encode(event), UTF_8);
        JsonNode read = new ObjectMapper().readTree(line);

        assertThat(line).matches("\\P{Cc}*\n");
        assertThat(read.get("message").textValue()).isEqualTo("Got " + TYPED);
        assertThat(read.get("exception").textValue()).contains(TYPED, "LinesTest");
        assertThat(read.get("level").textValue()).isEqualTo("WARN");
        assertThat(read.get("millis").intValue()).isEqualTo(7);
    }
}
