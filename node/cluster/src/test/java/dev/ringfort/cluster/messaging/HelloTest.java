package dev.ringfort.cluster.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.MalformedException;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class HelloTest {
    private static final Hello HELLO =
            new Hello(new ClusterId(new UUID(1, 1)), new HostId(new UUID(2, 2)), null, Bytes.utf8("standing"));

    @Test
    void theOldFormatIsRefusedByName() {
        assertThatThrownBy(() -> Hello.fromFrame(inFormat(2)))
                .isInstanceOf(MalformedException.class)
                .hasMessageContaining("speaks internode format 2");
    }

    @Test
    void thisFormatIsThreeAndLaterOnesAreUnderstood() {
        assertThat(HELLO.toFrame()).isEqualTo(inFormat(3));
        assertThat(Hello.fromFrame(inFormat(4))).isEqualTo(HELLO);
    }

    private static Bytes inFormat(int version) {
        byte[] frame = HELLO.toFrame().toArray();
        frame[Integer.BYTES] = (byte) version;
        return Bytes.wrap(frame);
    }
}
