package dev.ringfort.storage.store;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.sstable.Excerpt;
import dev.ringfort.storage.sstable.SsTable;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A table's files as they stood at one moment, kept from being deleted until it is closed. Safe on any thread; no public method waits. */
public final class Pin implements AutoCloseable {
    private final Transfers transfers;
    private final StoredTable table;
    private final TokenSet tokens;
    private final long purgeHorizon;
    private final List<Run> runs;
    private final List<SsTable> files;

    /** One of the files, whole. */
    public final class File {
        private final SsTable file;

        private File(SsTable file) {
            this.file = file;
        }

        public long number() {
            return file.number();
        }

        /** Tells it from any other file that has had its number. */
        public int checksum() {
            return file.checksum().orElseThrow();
        }

        public long bytes() {
            return file.bytes();
        }

        public Path path() {
            return file.path();
        }

        /** Its bytes in order, each part to be read when it is asked for. Every block is checked, so no damage is passed on. */
        public List<Supplier<CompletableFuture<Bytes>>> crates() {
            var whole = new Excerpt(file, TokenSet.of(file.tokens()));
            return IntStream.range(0, whole.crates())
                    .<Supplier<CompletableFuture<Bytes>>>mapToObj(
                            crate -> () -> transfers.work(Pin.this, table, () -> whole.crate(crate)))
                    .toList();
        }
    }

    /** The sources must be leased. */
    Pin(Transfers transfers, StoredTable table, Sources sources, TokenSet tokens) {
        this.transfers = transfers;
        this.table = table;
        this.tokens = tokens;
        purgeHorizon = sources.purgeHorizon();
        runs = sources.runs().stream()
                .map(run -> run.within(tokens))
                .filter(run -> !run.isEmpty())
                .toList();
        files = List.copyOf(Run.tokensByFile(runs).keySet());
        files.forEach(file -> file.references().acquire());
    }

    public TableId table() {
        return table.id();
    }

    /** Those of which it has all that the store had flushed. */
    public TokenSet tokens() {
        return tokens;
    }

    public long purgeHorizon() {
        return purgeHorizon;
    }

    public List<File> files() {
        return files.stream().map(File::new).toList();
    }

    public List<List<Stretch>> runs() {
        return runs.stream()
                .map(run -> run.pieces().stream()
                        .map(piece -> new Stretch(piece.file().number(), piece.tokens()))
                        .toList())
                .toList();
    }

    @Override
    public void close() {
        transfers.end(this);
    }

    void release() {
        files.forEach(file -> file.references().release());
    }
}
