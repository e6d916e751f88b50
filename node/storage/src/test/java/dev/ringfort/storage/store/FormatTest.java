package dev.ringfort.storage.store;

import static dev.ringfort.storage.store.SimulatedStore.FOLDER;
import static dev.ringfort.storage.store.SimulatedStore.TABLE;
import static dev.ringfort.storage.store.SimulatedStore.TABLES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an earlier release stored must open in this one. The fixtures are never changed; a new format adds one. */
class FormatTest {
    @ParameterizedTest
    @ValueSource(strings = "format-1")
    void aStoreWithSsTablesAndAnUnflushedLogOpensWhole(String name) throws Exception {
        Path fixture = Path.of(getClass().getResource("/" + name).toURI());
        var node = new SimulatedStore(1, 1 << 20);
        node.close();
        try (Stream<Path> files = Files.walk(fixture.resolve("store"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = FOLDER.resolve(fixture.resolve("store").relativize(file));
                node.disk.create(copy).write(0, ByteBuffer.wrap(Files.readAllBytes(file)));
            }
        }
        node.open(TABLES);
        assertThat(node.store.stats().sstables()).isPositive();
        assertThat(node.store.stats().memtableBytes()).isPositive();

        var content = new Chunk(Bytes.wrap(Files.readAllBytes(fixture.resolve("content.chunk"))));
        assertThat(node.readAll(TABLE)).isEqualTo(content);
        Cursor<Partition> partitions = content.partitions();
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            node.check(
                    new Query(TABLE, new Scope.Key(partition.key()), Query.EVERY_ROW, Direction.REVERSE, null, 9, 0),
                    content);
        }
        node.close();
    }
}
