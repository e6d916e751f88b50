package dev.ringfort.core.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.sim.SimulatedDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SealedFileTest {
    private static final Path PATH = Path.of("/note");

    @Test
    void aPowerCutAtAnyStepLeavesTheOldContentOrTheNew() {
        for (int seed = 0; seed < 100; seed++) {
            var disk = new SimulatedDisk(new Random(seed));
            var file = new SealedFile(disk, PATH, "note", 1);
            file.write(out -> out.text("old"));
            var changesLeft = new AtomicInteger(seed % 8);
            disk.beforeEachChange(_ -> {
                if (changesLeft.getAndDecrement() <= 0) {
                    throw new UncheckedIOException(new IOException("no power"));
                }
            });
            List<String> allowed = List.of("new");
            try {
                file.write(out -> out.text("new"));
            } catch (UncheckedIOException _) {
                allowed = List.of("old", "new");
            }
            disk.cutPower();
            assertThat(file.read(Decoder::text).orElseThrow()).isIn(allowed);
        }
    }

    @Test
    void itOutlivesOneFlippedBitAfterAnotherAndNoticesOneInEachCopy() {
        var disk = new SimulatedDisk(new Random(1));
        var file = new SealedFile(disk, PATH, "note", 1);
        file.write(out -> out.text("content"));
        int size = (int) disk.open(PATH).size();

        for (int bit = 0; bit < 8 * size; bit++) {
            disk.flipBit(PATH, bit / 8, bit % 8);
            assertThat(file.read(Decoder::text)).contains("content");
        }
        disk.flipBit(PATH, 0, 0);
        disk.flipBit(PATH, size - 1, 0);
        assertThatThrownBy(() -> file.read(Decoder::text)).hasMessageContaining("/note: it is damaged");
    }

    @Test
    void anotherKindOrANewerFormatIsRefusedAndAnOlderOneRead() {
        var disk = new SimulatedDisk(new Random(1));
        assertThat(new SealedFile(disk, PATH, "note", 2).read(Decoder::text)).isEmpty();
        new SealedFile(disk, PATH, "note", 2).write(out -> out.text("content"));
        assertThat(new SealedFile(disk, PATH, "note", 3).read(Decoder::text)).contains("content");
        assertThatThrownBy(() -> new SealedFile(disk, PATH, "note", 1).read(Decoder::text))
                .hasMessageContaining("newer Ringfort");
        assertThatThrownBy(() -> new SealedFile(disk, PATH, "list", 2).read(Decoder::text))
                .hasMessageContaining("not a list file");
    }
}
