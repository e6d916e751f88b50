package dev.ringfort.core.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.sim.SimulatedDisk;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Random;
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
}
