package dev.ringfort.cluster.consensus;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Ports;
import io.microraft.exception.RaftStoreException;
import io.microraft.persistence.RestoredRaftState;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One versioned value that a few nodes agree on through Raft, changed by compare-and-set. Every node has a register;
 * it is idle until it founds the group or the leader recruits it. All methods are safe on any thread. The state belongs
 * to the register's own worker loop, where futures complete too.
 *
 * <p>Each generation is a group of its own. A register is in one at a time, and hears nothing from the others.
 */
public final class Register {
    public static final int MOST_VOTERS = Council.MOST_VOTERS;
    private static final Logger LOG = LoggerFactory.getLogger(Register.class);

    /** Longer than a leader without a quorum takes to step down, so this is seldom what ends a wait. */
    private static final Duration CHANGE_TIMEOUT = Duration.ofSeconds(8);

    private static final Duration PAUSE_AFTER_DISK_FAILURE = Duration.ofSeconds(5);

    /** Called on the register's loop; must not wait. */
    public interface Host {
        /** Best effort: a message may be lost, repeated or overtaken. */
        void send(HostId to, Bytes message);

        /** This node's state machine has reached the value; after a restart, perhaps an old one again. */
        void committed(Versioned value);
    }

    private record View(Optional<HostId> leader, Set<HostId> voters) {
        static final View IDLE = new View(Optional.empty(), Set.of());
    }

    private final HostId self;
    private final Ports ports;
    private final Host host;
    private final RaftFolder folder;
    private final Loop worker;
    private final Loop loop = new WatchedLoop();
    private final SortedMap<Long, CompletableFuture<Versioned>> waiting = new TreeMap<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private long changes;
    private @Nullable Participant participant;
    private @Nullable Versioned toFound;
    /** After a failed write, what the folder holds is unknown until it has been read again. */
    private boolean diskFailed;

    private volatile View view = View.IDLE;

    /** The generation in which this node has a vote. Unlike the view, it outlasts trouble with the disk. */
    private volatile OptionalLong votesIn = OptionalLong.empty();

    private Register(RaftFolder folder, HostId self, Ports ports, Host host) {
        this.folder = folder;
        this.self = self;
        this.ports = ports;
        this.host = host;
        this.worker = ports.scheduler().newWorker("consensus");
    }

    /**
     * Resumes Raft if the folder holds a seat in the generation. Waits for the disk.
     *
     * @throws MalformedException if a file is damaged, or the folder is another node's
     */
    public static Register open(Path folder, HostId self, long generation, Ports ports, Host host) {
        var files = new RaftFolder(ports.disk(), folder, self);
        files.enter(generation);
        Optional<RestoredRaftState> state = files.restore();
        var register = new Register(files, self, ports, host);
        register.votesIn = state.isPresent() ? OptionalLong.of(generation) : OptionalLong.empty();
        register.loop.execute(() -> state.ifPresent(register::start));
        return register;
    }

    /** Becomes the sole voter, with this value. Does nothing if this node has ever taken part, so it may be repeated. */
    public void found(Versioned first) {
        loop.execute(() -> {
            toFound = first;
            foundIfAsked();
        });
    }

    /** Gives up any seat, with its log, and is idle in the given generation. */
    public void enter(long generation) {
        loop.execute(() -> {
            stop();
            toFound = null;
            folder.enter(generation);
            if (!diskFailed) {
                folder.restore().ifPresent(this::start);
            }
        });
    }

    /** Gives up any seat, with its log. The leader removes the seat, and may recruit this node anew. */
    public void resign() {
        loop.execute(() -> {
            if (participant != null) {
                stop();
                folder.leave();
            }
        });
    }

    /** Becomes the sole voter of a generation just entered. Unlike {@link #found}, it gives up if the disk fails. */
    public CompletableFuture<Holding> refound(Versioned first) {
        return ask(() -> {
            if (folder.neverSeated()) {
                folder.found(first);
                folder.restore().ifPresent(this::start);
            }
        });
    }

    /** Fails while the log cannot be used. */
    public CompletableFuture<Holding> holding() {
        return ask(() -> {});
    }

    public boolean votesIn(long generation) {
        return votesIn.equals(OptionalLong.of(generation));
    }

    public void receive(HostId from, Bytes message) {
        loop.execute(() -> decode(from, message).ifPresent(this::deliver));
    }

    /**
     * Sets the value at the next version if the current version is the expected one, and either way gives the value
     * that is current then. Fails with a {@link NotLeaderException} on any node but the leader, and whenever the outcome
     * is unknown.
     */
    public CompletableFuture<Versioned> compareAndSet(long expectedVersion, Bytes value) {
        if (closed.isDone()) {
            return failedFuture(new NotLeaderException("this node is stopping"));
        }
        var result = new CompletableFuture<Versioned>();
        worker.execute(() -> {
            long change = changes++;
            waiting.put(change, result);
            if (closed.isDone()) {
                fail(change, "this node is stopping");
            }
            watched(() -> propose(change, new Command.CompareAndSet(expectedVersion, value)));
        });
        return result;
    }

    /** As far as this node knows; empty when it takes no part. */
    public Optional<HostId> leader() {
        return view.leader();
    }

    /** As far as this node knows, in order; empty when it takes no part. */
    public Set<HostId> voters() {
        return view.voters();
    }

    /** To be called about twice a second on every node. The leader takes at most one step towards the right voters. */
    public void steer(List<Candidate> members) {
        List<Candidate> copy = List.copyOf(members);
        loop.execute(() -> {
            if (participant != null) {
                participant.steer(copy);
            }
        });
    }

    /** Once this is done, the register touches neither the disk nor the host again. */
    public CompletableFuture<Void> close() {
        loop.execute(() -> {
            stop();
            List.copyOf(waiting.keySet()).forEach(change -> fail(change, "this node is stopping"));
            view = View.IDLE;
            closed.complete(null);
        });
        return closed.copy();
    }

    private CompletableFuture<Holding> ask(Runnable first) {
        return CompletableFuture.supplyAsync(
                () -> {
                    if (!diskFailed) {
                        watched(first);
                    }
                    if (diskFailed || closed.isDone()) {
                        throw new NotLeaderException(diskFailed ? "its Raft log cannot be written" : "it is stopping");
                    }
                    return participant == null ? Holding.NOTHING : participant.holding();
                },
                worker);
    }

    private void foundIfAsked() {
        if (toFound != null && !diskFailed && folder.neverSeated()) {
            folder.found(toFound);
            folder.restore().ifPresent(this::start);
        }
    }

    private Optional<Envelope> decode(HostId from, Bytes message) {
        try {
            var in = new Decoder(message);
            return in.i64() == folder.generation()
                    ? Optional.of(Envelope.decode(from, self, in.rest()))
                    : Optional.empty();
        } catch (MalformedException malformed) {
            LOG.warn("Dropped a consensus message from {}: {}", from, malformed.getMessage());
            return Optional.empty();
        }
    }

    private void deliver(Envelope envelope) {
        if (envelope instanceof Envelope.Raft raft
                && raft.recruiting()
                && !diskFailed
                && folder.isLaterThanAnyHeld(raft.to())) {
            stop();
            folder.take(raft.to());
            folder.restore().ifPresent(this::start);
        }
        Participant current = participant;
        if (current == null) {
            return;
        }
        switch (envelope) {
            case Envelope.Raft raft -> {
                if (raft.to().equals(current.seat())) {
                    current.receive(raft.message());
                }
            }
            case Envelope.Inquiry(Seat seat) -> current.answerInquiry(seat);
            case Envelope.Dismissal(Seat seat) -> {
                if (seat.equals(current.seat())) {
                    stop();
                    folder.leave();
                }
            }
        }
    }

    /** The timer holds only the change's number, not a value that may be large. */
    private void propose(long change, Command command) {
        if (participant == null || !participant.leader().equals(Optional.of(self))) {
            fail(change, "this node does not lead the metadata's voters");
            return;
        }
        loop.schedule(CHANGE_TIMEOUT, () -> fail(change, "no quorum of the metadata's voters answered in time"));
        // Callers' callbacks run in a task of their own: outside MicroRaft, and after the host has seen the value.
        Futures.then(
                participant.replicate(command),
                done -> loop.execute(() -> settle(change).ifPresent(result -> result.complete(done.getResult()))),
                failure -> loop.execute(() -> fail(
                        change,
                        failure instanceof NotLeaderException
                                ? String.valueOf(failure.getMessage())
                                : "this node lost the lead of the metadata's voters")));
    }

    private void fail(long change, String reason) {
        settle(change).ifPresent(result -> result.completeExceptionally(new NotLeaderException(reason)));
    }

    private Optional<CompletableFuture<Versioned>> settle(long change) {
        return Optional.ofNullable(waiting.remove(change));
    }

    private void start(RestoredRaftState state) {
        participant = new Participant(state, folder, ports, loop, new InGeneration(host, folder.generation()));
        participant.start();
    }

    private void stop() {
        if (participant != null) {
            participant.stop();
            participant = null;
        }
    }

    /** Every task of the register and of MicroRaft runs through here. */
    private void watched(Runnable task) {
        if (closed.isDone()) {
            return;
        }
        try {
            task.run();
            if (participant != null && participant.hasFailed()) {
                pauseAfter("see the error before this one");
            }
        } catch (UncheckedIOException | RaftStoreException failure) {
            pauseAfter(String.valueOf(Objects.requireNonNullElse(failure.getCause(), failure)));
        }
        View now = participant == null
                ? View.IDLE
                : new View(participant.leader(), Collections.unmodifiableSet(participant.voters()));
        if (!diskFailed) {
            votesIn = now.voters().contains(self) ? OptionalLong.of(folder.generation()) : OptionalLong.empty();
        }
        if (!now.equals(view)) {
            LOG.info(
                    "The metadata's voters are {}, led by {}",
                    now.voters(),
                    now.leader().map(HostId::toString).orElse("nobody"));
            view = now;
        }
    }

    /** As after a crash: files are only ever replaced whole, so the folder is sound and no failed sync is retried. */
    private void pauseAfter(String cause) {
        LOG.error(
                "Cannot write the Raft log, so this node takes no part in metadata changes for {} s: {}",
                PAUSE_AFTER_DISK_FAILURE.toSeconds(),
                cause);
        stop();
        diskFailed = true;
        loop.schedule(PAUSE_AFTER_DISK_FAILURE, () -> {
            Optional<RestoredRaftState> state = folder.restore();
            diskFailed = false;
            state.ifPresent(this::start);
            foundIfAsked();
        });
    }

    private record InGeneration(Host host, long generation) implements Host {
        @Override
        public void send(HostId to, Bytes message) {
            host.send(to, new Encoder().i64(generation).raw(message).toBytes());
        }

        @Override
        public void committed(Versioned value) {
            host.committed(value);
        }
    }

    private final class WatchedLoop implements Loop {
        @Override
        public void execute(Runnable task) {
            worker.execute(() -> watched(task));
        }

        @Override
        public void schedule(Duration delay, Runnable task) {
            worker.schedule(delay, () -> watched(task));
        }
    }
}
