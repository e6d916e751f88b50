package dev.ringfort.core.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.sim.SimulatedDisk;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The simulator is worth only as much as its disk behaves like the real one. */
class DiskTest {
    @ParameterizedTest(name = "simulated: {0}")
    @ValueSource(booleans = {false, true})
    void keepsTheContract(boolean simulated, @TempDir Path root) {
        Disk disk = simulated ? new SimulatedDisk(new Random(1)) : new LocalDisk();
        Path folder = root.resolve("a/b");
        Path first = folder.resolve("1");
        Path second = folder.resolve("2");
        disk.createFolder(folder);
        try (Disk.File file = disk.create(second)) {
            file.write(2, Bytes.utf8("fort!").asBuffer());
            file.truncate(6);
            file.sync();
        }
        disk.create(first).close();
        assertThat(disk.list(folder)).containsExactly(first, second);
        disk.rename(second, first);
        assertThatThrownBy(() -> disk.open(second))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining(second.toString());

        try (Disk.File file = disk.open(first)) {
            disk.delete(first);
            byte[] read = new byte[(int) file.size()];
            file.read(0, ByteBuffer.wrap(read));
            assertThat(Bytes.wrap(read)).isEqualTo(Bytes.utf8("\0\0fort"));
            assertThatThrownBy(() -> file.read(1, ByteBuffer.wrap(read))).isInstanceOf(UncheckedIOException.class);
        }
        assertThat(disk.exists(first)).isFalse();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aReadThatMayNotWaitGivesTheRightBytesOrNone(@TempDir Path root) {
        byte[] content = new byte[Disk.LARGEST_AT_ONCE + 100];
        new Random(1).nextBytes(content);
        Disk.File file = new LocalDisk().create(root.resolve("fört"));
        file.write(0, ByteBuffer.wrap(content));

        ByteBuffer into = ByteBuffer.allocate(5000).position(7);
        boolean read = file.readAtOnce(4000, into);

        // Not every filesystem can tell what it has cached.
        assertThat(Bytes.wrap(into.array(), 7, into.position() - 7))
                .isEqualTo(Bytes.wrap(content, 4000, read ? 4993 : 0));
        assertThat(file.readAtOnce(content.length - 10, ByteBuffer.allocate(11)))
                .as("past the end")
                .isFalse();
        assertThat(file.readAtOnce(0, ByteBuffer.allocate(content.length)))
                .as("too much")
                .isFalse();
        file.close();
        assertThat(file.readAtOnce(0, ByteBuffer.allocate(1))).as("once closed").isFalse();
    }
}
