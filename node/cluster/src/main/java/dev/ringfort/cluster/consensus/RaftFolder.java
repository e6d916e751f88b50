package dev.ringfort.cluster.consensus;

import static dev.ringfort.cluster.consensus.LogCodec.MODELS;
import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.SealedFile;
import io.microraft.RaftEndpoint;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.persistence.RaftEndpointPersistentState;
import io.microraft.model.persistence.RaftTermPersistentState;
import io.microraft.persistence.RaftStore;
import io.microraft.persistence.RestoredRaftState;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Raft's state on disk: a file for the seat with its term and vote, one for the snapshot, and one for each later entry.
 * Entries are few and each holds a whole value, so a file apiece costs little and leaves no torn tail to tell from
 * damage. Every change is durable before its call returns, not only at {@link #flush}: MicroRaft lets a deposed leader
 * acknowledge entries that it has not flushed. Only for one thread at a time.
 */
final class RaftFolder implements RaftStore {
    private static final int FORMAT = 1;

    /** Format 1 names no generation, and is of the original one. */
    private static final int SEAT_FORMAT = 2;

    private static final String ENTRY_PREFIX = "entry-";
    private static final Pattern ENTRY_NAME = Pattern.compile(ENTRY_PREFIX + "\\d{1,18}");

    /** It outlives the seat, so that a delayed message cannot bring that seat or an earlier one back. */
    private record Tenure(
            long generation,
            Seat seat,
            boolean ended,
            int term,
            @Nullable RaftEndpoint vote) {
        void encode(Encoder out) {
            Seat.encode(seat, out.i64(generation));
            out.bool(ended).varint(term).nullable(vote, Seat::encode);
        }

        static Tenure decode(Decoder in, int format) {
            return new Tenure(
                    format == 1 ? 0 : in.i64(),
                    Seat.of(Seat.decode(in)),
                    in.bool(),
                    in.count(),
                    in.nullable(Seat::decode));
        }
    }

    private final Disk disk;
    private final Path folder;
    private final HostId self;
    private final SealedFile tenureFile;
    private final SealedFile snapshotFile;
    private final NavigableMap<Long, Integer> entryTerms = new TreeMap<>();
    private long generation;
    private @Nullable Tenure tenure;

    RaftFolder(Disk disk, Path folder, HostId self) {
        this.disk = disk;
        this.folder = folder;
        this.self = self;
        tenureFile = new SealedFile(disk, folder.resolve("seat"), "Raft seat", SEAT_FORMAT);
        snapshotFile = new SealedFile(disk, folder.resolve("snapshot"), "Raft snapshot", FORMAT);
    }

    /** From the next {@link #restore} on, only a seat in this generation counts, and any other is discarded. */
    void enter(long next) {
        generation = next;
    }

    long generation() {
        return generation;
    }

    /** Reads the folder afresh. Gives nothing if the node has no seat. */
    Optional<RestoredRaftState> restore() {
        disk.createFolder(folder);
        disk.syncFolder(folder); // A process that was killed may have left names that a power cut would still undo.
        tenure = tenureFile.readByVersion(Tenure::decode).orElse(null);
        if (tenure != null && !tenure.seat().host().equals(self)) {
            throw new MalformedException(
                    folder + " belongs to the node " + tenure.seat().host() + ", not to " + self);
        }
        if (tenure != null && tenure.generation() != generation) {
            disk.delete(tenureFile.path());
            disk.syncFolder(folder);
            tenure = null;
            clear();
        }
        if (tenure == null || tenure.ended()) {
            return Optional.empty();
        }
        Optional<SnapshotChunk> snapshot = snapshotFile.read(LogCodec::decodeSnapshot);
        List<LogEntry> entries =
                readEntriesAfter(snapshot.map(SnapshotChunk::getIndex).orElse(0L));
        return Optional.of(restored(tenure, snapshot, entries));
    }

    boolean neverSeated() {
        return tenure == null;
    }

    boolean isLaterThanAnyHeld(Seat seat) {
        return tenure == null || seat.since() > tenure.seat().since();
    }

    /** The first value is a snapshot, so founding needs no election and counts once the seat's file is there. */
    void found(Versioned first) {
        var seat = new Seat(self, 0);
        clear();
        persistSnapshotChunk(LogCodec.snapshot(1, 1, LogCodec.members(0, List.of(seat), List.of(seat)), first));
        write(new Tenure(generation, seat, false, 1, null));
    }

    void take(Seat seat) {
        leave();
        write(new Tenure(generation, seat, false, 0, null));
    }

    /** The seat ends before its log goes, so that no crash leaves a seat that has forgotten something. */
    void leave() {
        if (tenure != null) {
            write(new Tenure(generation, tenure.seat(), true, 0, null));
        }
        clear();
    }

    @Override
    public void persistAndFlushTerm(RaftTermPersistentState state) {
        write(new Tenure(generation, requireNonNull(tenure).seat(), false, state.getTerm(), state.getVotedFor()));
    }

    @Override
    public void persistLogEntries(List<LogEntry> entries) {
        for (LogEntry entry : entries) {
            entryFile(entry.getIndex()).write(out -> LogCodec.encodeEntry(entry, out));
            entryTerms.put(entry.getIndex(), entry.getTerm());
        }
    }

    @Override
    public void persistSnapshotChunk(SnapshotChunk snapshot) {
        if (entryTerms.getOrDefault(snapshot.getIndex(), -1) != snapshot.getTerm()) {
            // The leader's history differs. These must go first, or a crash would leave them following its snapshot.
            truncateLogEntriesFrom(snapshot.getIndex() + 1);
        }
        snapshotFile.write(out -> LogCodec.encodeSnapshot(snapshot, out));
        Map<Long, Integer> covered = entryTerms.headMap(snapshot.getIndex(), true);
        covered.keySet().forEach(index -> disk.delete(entryFile(index).path()));
        covered.clear();
    }

    /** Last first and one at a time, so that a gap in the log is always damage. */
    @Override
    public void truncateLogEntriesFrom(long first) {
        while (!entryTerms.isEmpty() && entryTerms.lastKey() >= first) {
            disk.delete(entryFile(entryTerms.pollLastEntry().getKey()).path());
            disk.syncFolder(folder);
        }
    }

    @Override
    public void truncateLogEntriesUntil(long last) {
        // They went when the snapshot was written.
    }

    @Override
    public void deleteSnapshotChunks(long index, int count) {
        // A snapshot is one chunk, so none is ever left incomplete.
    }

    @Override
    public void persistAndFlushLocalEndpoint(RaftEndpointPersistentState state) {
        // Whether the seat votes follows from the snapshot and the log.
    }

    @Override
    public void persistAndFlushInitialGroupMembers(RaftGroupMembersView members) {
        // The snapshot's members stand in for them.
    }

    @Override
    public void flush() {
        // Everything is durable already.
    }

    private List<LogEntry> readEntriesAfter(long snapshotIndex) {
        entryTerms.clear();
        List<Long> indexes = disk.list(folder).stream()
                .map(path -> String.valueOf(path.getFileName()))
                .filter(ENTRY_NAME.asMatchPredicate())
                .map(name -> Long.valueOf(name.substring(ENTRY_PREFIX.length())))
                .sorted()
                .toList();
        List<LogEntry> entries = new ArrayList<>();
        for (long index : indexes) {
            if (index <= snapshotIndex) {
                disk.delete(entryFile(index).path());
                continue;
            }
            SealedFile next = entryFile(snapshotIndex + entries.size() + 1);
            LogEntry entry = next.read(LogCodec::decodeEntry)
                    .orElseThrow(
                            () -> new MalformedException("the Raft log has a gap: " + next.path() + " is missing"));
            entries.add(entry);
            entryTerms.put(index, entry.getTerm());
        }
        return entries;
    }

    private static RestoredRaftState restored(Tenure tenure, Optional<SnapshotChunk> snapshot, List<LogEntry> entries) {
        RaftGroupMembersView members = snapshot.map(SnapshotChunk::getGroupMembersView)
                .orElseGet(() -> LogCodec.members(0, List.of(Seat.NOBODY), List.of(Seat.NOBODY)));
        return new RestoredRaftState(
                MODELS.createRaftEndpointPersistentStateBuilder()
                        .setLocalEndpoint(tenure.seat())
                        .setVoting(members.getVotingMembers().contains(tenure.seat()))
                        .build(),
                LogCodec.members(0, members.getMembers(), members.getVotingMembers()),
                MODELS.createRaftTermPersistentStateBuilder()
                        .setTerm(tenure.term())
                        .setVotedFor(tenure.vote())
                        .build(),
                snapshot.map(chunk -> MODELS.createSnapshotEntryBuilder()
                                .setIndex(chunk.getIndex())
                                .setTerm(chunk.getTerm())
                                .setGroupMembersView(members)
                                .setSnapshotChunks(List.of(chunk))
                                .build())
                        .orElse(null),
                entries);
    }

    private void write(Tenure next) {
        tenureFile.write(next::encode);
        tenure = next;
    }

    private void clear() {
        disk.list(folder).stream()
                .filter(path -> !path.equals(tenureFile.path()))
                .forEach(disk::delete);
        disk.syncFolder(folder);
        entryTerms.clear();
    }

    private SealedFile entryFile(long index) {
        return new SealedFile(disk, folder.resolve(ENTRY_PREFIX + index), "Raft entry", FORMAT);
    }
}
