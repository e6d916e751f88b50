package dev.ringfort.storage.sstable;

import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.SizeEstimate;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.fragment.FragmentReader;
import dev.ringfort.storage.fragment.Fragments;
import dev.ringfort.storage.memory.References;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One file of one table's partitions. Any thread that holds a reference may read it. A read that meets damage ends with
 * a {@link DamagedFileException}.
 *
 * <pre>
 * file    = section* summary footer
 * section = storedBlock* storedIndex
 * </pre>
 */
public final class SsTable {
    /** What was found when the file was to be opened. */
    sealed interface State {}

    record Open(Disk.File handle, Summary summary, int checksum) implements State {
        Open(Disk.File handle, Summary summary) {
            this(handle, summary, summary.checksum());
        }
    }

    record Unreadable(String reason) implements State {}

    private final SsTableFolder folder;
    private final long number;
    private final Path path;
    private final State state;
    private final long bytes;
    private final References references;

    /** By their ids. It holds the first reference to each. */
    private final Map<TableId, SsTable> companions = new ConcurrentSkipListMap<>();

    private volatile boolean obsolete;
    private volatile boolean damaged;

    SsTable(SsTableFolder folder, long number, Path path, State state) {
        this.path = path;
        this.folder = folder;
        this.number = number;
        this.state = state;
        this.bytes = state instanceof Open open ? open.handle().size() : 0;
        this.damaged = state instanceof Unreadable;
        this.references = folder.track(this);
    }

    public long number() {
        return number;
    }

    public long bytes() {
        return bytes;
    }

    /** Tells it from any other file. Empty if it could not be opened. */
    public OptionalInt checksum() {
        return state instanceof Open open ? OptionalInt.of(open.checksum()) : OptionalInt.empty();
    }

    public long plainBytes() {
        return state instanceof Open open ? open.summary().plainBytes() : 0;
    }

    public int largestBlock() {
        return state instanceof Open open ? open.summary().largestBlock() : 0;
    }

    /** From its first token to its last. */
    public TokenRange tokens() {
        return state instanceof Open(var _, Summary summary, var _)
                ? TokenRange.spanning(
                        summary.sections().firstToken(), summary.sections().lastToken())
                : TokenRange.ALL;
    }

    public Contents contents() {
        return state instanceof Open open ? open.summary().contents() : Contents.UNKNOWN;
    }

    public References references() {
        return references;
    }

    /** Has the file deleted, and not only closed, after its last reference. No durable manifest may list it. */
    public void markObsolete() {
        obsolete = true;
    }

    /** Whether it could not be opened, or an {@link #inspect inspection} found damage. It is then set aside, not deleted. */
    public boolean isDamaged() {
        return damaged;
    }

    /** See {@link Companions}. It may be read only with a reference of its own. */
    public @Nullable SsTable companion(TableId id) {
        return companions.get(id);
    }

    /** Has all other companions deleted. */
    public void retainCompanions(Predicate<TableId> kept) {
        companions.forEach((id, companion) -> {
            if (!kept.test(id) && companions.remove(id, companion)) {
                SsTableFolder.discard(companion);
            }
        });
    }

    /** By the Bloom filter. */
    public boolean mayHold(long token, Access access) {
        return new SsTableReader(this, access).mayHold(token);
    }

    /** {@code passedFilter} runs unless the Bloom filter rules the token out. */
    public @Nullable Fragments find(long token, Access access, Runnable passedFilter) {
        var reader = new SsTableReader(this, access);
        if (!reader.mayHold(token)) {
            return null;
        }
        passedFilter.run();
        return reader.find(token);
    }

    /** The share of the file that lies in the range. Those of a ring's ranges add up to one. */
    public double share(TokenRange tokens) {
        return state instanceof Open(var _, Summary summary, var _)
                ? summary.sections().shareUpTo(tokens.end().value())
                        - summary.sections().shareUpTo(tokens.start().value())
                : 0;
    }

    public double share(TokenSet tokens) {
        return tokens.ranges().stream().mapToDouble(this::share).sum();
    }

    public SizeEstimate estimate(TokenRange tokens) {
        double share = share(tokens);
        return share == 0
                ? SizeEstimate.NOTHING
                : new SizeEstimate(Math.round(share * summary().tokens()), Math.round(share * bytes));
    }

    /** Waits for the disk. What cannot be read may hold anything. */
    public boolean mayHoldAnyOf(TokenRange tokens) {
        try {
            return new SsTableReader(this, Access.DISK)
                            .between(tokens.start().value() + 1, tokens.end().value())
                            .next()
                    != null;
        } catch (DamagedFileException _) {
            return true;
        }
    }

    /** The fragments of each token from this one on. */
    public Cursor<Fragments> from(long token, Access access) {
        return new SsTableReader(this, access).between(token, Long.MAX_VALUE);
    }

    /** The partitions within the range that the query reads, cut to its slices. */
    public Cursor<Partition> scan(TokenRange within, Query query, Access access) {
        long lowest =
                Math.max(within.start().value() + 1, query.lowestKey().token().value());
        long highest = Math.min(within.end().value(), FragmentReader.highestToken(query));
        if (lowest > highest) {
            return Cursor.empty();
        }
        return FragmentReader.flatten(
                new SsTableReader(this, access).between(lowest, highest),
                fragments -> new FragmentReader(fragments, query));
    }

    /**
     * Reads all of the file from the disk, and gives what is wrong with it.
     *
     * @param checkpoint runs often, and may abandon the work by throwing
     */
    public Optional<Damage> inspect(Runnable checkpoint) {
        Optional<Damage> found = state instanceof Unreadable(String reason)
                ? Optional.of(new Damage(TokenSet.ALL, complaint(reason)))
                : Damage.in(this, checkpoint);
        if (found.isPresent()) {
            damaged = true;
        }
        return found;
    }

    /** What can still be read of the tokens, where a scan would meet damage. Waits for the disk. */
    public Cursor<Partition> salvage(TokenRange tokens) {
        return state instanceof Open ? Salvage.of(this, tokens) : Cursor.empty();
    }

    String complaint(@Nullable String reason) {
        return SsTableFolder.complaint(path, reason);
    }

    public Path path() {
        return path;
    }

    /** Takes over the companion's first reference, unless there is one of the id already. */
    boolean attach(TableId id, SsTable companion) {
        return companions.putIfAbsent(id, companion) == null;
    }

    /** Once nobody uses this file. */
    void releaseCompanions() {
        if (obsolete) {
            retainCompanions(_ -> false);
        }
        companions.values().forEach(companion -> companion.references().release());
        companions.clear();
    }

    SsTableFolder folder() {
        return folder;
    }

    State state() {
        return state;
    }

    boolean isObsolete() {
        return obsolete;
    }

    Summary summary() {
        return open().summary();
    }

    Disk.File handle() {
        return open().handle();
    }

    private Open open() {
        return switch (state) {
            case Open open -> open;
            case Unreadable(String reason) -> throw new DamagedFileException(this, reason);
        };
    }
}
