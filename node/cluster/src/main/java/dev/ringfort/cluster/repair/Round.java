package dev.ringfort.cluster.repair;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.port.Futures;
import dev.ringfort.storage.store.Cut;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One repair of one table. Every replica that is up cuts it; then each range is compared span by span, led by one of its
 * own replicas, and marked as repaired if all of them took part. Only the messenger's loop may touch it.
 */
final class Round {
    private static final long SPAN_BYTES = 8 << 20;

    /** A restart costs this much work at most. */
    private static final Duration MARK_EVERY = Duration.ofSeconds(20);

    /**
     * How much a round takes on.
     *
     * @param partial whether to compare also the ranges of which a replica is down, which cannot be marked
     * @param full whether to compare also what is repaired already
     * @param forMove whether it is a step of a move. Such a round marks nothing, as the new replicas take no part
     */
    record Reach(boolean partial, boolean full, boolean forMove) {
        static final Reach FOR_MOVE = new Reach(false, false, true);
    }

    private record Task(Calls.Span span, boolean marks) {}

    private final Messenger messenger;
    private final Stamp stamp;
    private final Calls.Session session;
    private final Reach reach;
    private final List<Replicas> ranges;
    private final Predicate<HostId> isUp;
    private final NavigableMap<HostId, Calls.Begun> begun = new TreeMap<>();
    private final Map<TokenRange, Cut.Size> sizes = new HashMap<>();
    private final List<TokenRange> unmarked = new ArrayList<>();
    private List<HostId> asked = List.of();
    private CompletableFuture<Void> earlierMarks = Futures.done();
    private long comparedBytes;
    private long totalBytes;
    private long sentBytes;
    private @Nullable String obstacle;
    private boolean failed;
    private boolean refused;
    private boolean ended;

    Round(
            Messenger messenger,
            Stamp stamp,
            Calls.Session session,
            Reach reach,
            List<Replicas> ranges,
            Predicate<HostId> isUp) {
        this.messenger = messenger;
        this.stamp = stamp;
        this.session = session;
        this.reach = reach;
        this.ranges = ranges;
        this.isUp = isUp;
    }

    Outcome outcome() {
        return new Outcome(session.table(), comparedBytes, totalBytes, sentBytes, obstacle);
    }

    /** Whether something went wrong besides replicas being down, so that another try may do better. */
    boolean hasFailed() {
        return failed;
    }

    /** Whether a replica was busy with another round or a move. */
    boolean wasRefused() {
        return refused;
    }

    /** Never fails; see the outcome. {@code horizon} gives the new one after a complete round with a floor. */
    CompletableFuture<Void> run(LongUnaryOperator horizon) {
        asked = ranges.stream()
                .filter(range -> isWorthComparing(range, isUp))
                .flatMap(range -> among(range, isUp).stream())
                .distinct()
                .toList();
        messenger.loop().schedule(MARK_EVERY, this::markMeanwhile);
        return Futures.all(asked.stream().map(this::begin).toList())
                .thenCompose(_ -> refused ? Futures.done() : compare())
                .thenCompose(_ -> {
                    ended = true;
                    // A replica that missed a mark would send its rows again later, without the tombstones over them.
                    // So the round is complete only once all have answered every one.
                    return Futures.all(List.of(earlierMarks, mark(0, false)));
                })
                .thenCompose(_ -> {
                    long floor = begun.values().stream()
                            .mapToLong(Calls.Begun::floor)
                            .min()
                            .orElse(0);
                    return mark(obstacle == null ? horizon.applyAsLong(floor) : 0, true);
                });
    }

    private CompletableFuture<Void> begin(HostId replica) {
        List<TokenRange> held = ranges.stream()
                .filter(range -> range.includes(replica))
                .map(Replicas::range)
                .toList();
        return noting(messenger
                .ask(replica, Calls.BEGIN, new Calls.Begin(session, stamp, reach.forMove(), held))
                .thenAccept(answer -> {
                    begun.put(replica, answer);
                    for (int i = 0; i < held.size(); i++) {
                        sizes.merge(held.get(i), answer.sizes().get(i), Cut.Size::max);
                    }
                }));
    }

    /** Each leader works on one span at a time, so all nodes are busy and none is swamped. */
    private CompletableFuture<Void> compare() {
        NavigableMap<HostId, List<Task>> byLeader = new TreeMap<>();
        for (Replicas range : ranges) {
            List<HostId> replicas = new ArrayList<>(among(range, begun::containsKey));
            boolean whole = replicas.size() == range.writers().size();
            if (!whole && obstacle == null) {
                obstacle = "a replica is down";
            }
            if (isWorthComparing(range, begun::containsKey) && (replicas.size() > 1 || !reach.forMove())) {
                replicas.sort(Comparator.comparingInt(
                        id -> byLeader.getOrDefault(id, List.of()).size()));
                byLeader.computeIfAbsent(replicas.getFirst(), _ -> new ArrayList<>())
                        .addAll(tasks(range.range(), replicas, whole && !reach.forMove()));
            }
        }
        return Futures.all(byLeader.values().stream()
                .map(tasks -> Futures.inTurn(messenger.loop(), tasks, this::sync))
                .toList());
    }

    /**
     * A replica that has joined or been refilled has as unrepaired what the others have as repaired. Where that may be
     * so, comparing everything costs little more, and spares sending it all back to them.
     */
    private List<Task> tasks(TokenRange range, List<HostId> replicas, boolean marks) {
        Cut.Size size = requireNonNull(sizes.get(range));
        boolean repairedToo = reach.full() || 2 * size.unrepaired() > size.total();
        long bytes = repairedToo ? size.total() : size.unrepaired();
        long purged = replicas.stream()
                .mapToLong(id -> requireNonNull(begun.get(id)).purgedBefore())
                .min()
                .orElseThrow();
        var view = new Cut.View(repairedToo, purged);
        List<Calls.Side> sides = replicas.stream()
                .map(id -> new Calls.Side(id, requireNonNull(begun.get(id)).cutId()))
                .toList();
        totalBytes += bytes;
        List<TokenRange> spans = bytes == 0 ? List.of() : range.split(Math.toIntExact(Math.ceilDiv(bytes, SPAN_BYTES)));
        return spans.stream()
                .map(span -> new Task(new Calls.Span(session, view, span, bytes / spans.size(), sides), marks))
                .toList();
    }

    private CompletableFuture<Void> sync(Task task) {
        Calls.Span span = task.span();
        if (!span.replicas().stream().allMatch(isUp)) {
            return noting(goneDown());
        }
        return noting(messenger
                .ask(span.replicas().getFirst(), Calls.SYNC, span)
                .thenAccept(sent -> {
                    comparedBytes += span.bytes();
                    sentBytes += sent;
                    if (task.marks()) {
                        unmarked.add(span.tokens());
                    }
                }));
    }

    private void markMeanwhile() {
        if (!ended) {
            messenger.loop().schedule(MARK_EVERY, this::markMeanwhile);
            earlierMarks = Futures.all(List.of(earlierMarks, mark(0, false)));
        }
    }

    /** Goes to all that were asked, since one whose answer was lost may have begun all the same. */
    private CompletableFuture<Void> mark(long purgeHorizon, boolean last) {
        var repaired = new TokenSet(unmarked);
        unmarked.clear();
        List<CompletableFuture<Void>> marks = new ArrayList<>();
        for (HostId replica : asked) {
            TokenSet held = new TokenSet(ranges.stream()
                    .filter(range -> range.includes(replica))
                    .map(Replicas::range)
                    .toList());
            Calls.Begun answer = begun.get(replica);
            var mark = new Calls.Mark(
                    session, answer == null ? 0 : answer.cutId(), repaired.within(held), purgeHorizon, last);
            CompletableFuture<Void> marked =
                    messenger.ask(replica, Calls.MARK, mark).thenAccept(_ -> {});
            if (answer != null) {
                marks.add(noting(isUp.test(replica) ? marked : goneDown()));
            }
        }
        return Futures.all(marks);
    }

    private CompletableFuture<Void> noting(CompletableFuture<Void> step) {
        return step.exceptionally(failure -> {
            refused |= CallException.is(CallException.Reason.REFUSED, failure);
            obstacle = failed ? obstacle : CallException.describe(Futures.cause(failure));
            failed = true;
            return null;
        });
    }

    private static CompletableFuture<Void> goneDown() {
        return failedFuture(new IllegalStateException("a replica has gone down"));
    }

    private boolean isWorthComparing(Replicas range, Predicate<HostId> takesPart) {
        int present = among(range, takesPart).size();
        return present == range.writers().size() ? present > 0 : reach.partial() && present > 1;
    }

    private static List<HostId> among(Replicas range, Predicate<HostId> chosen) {
        return range.writers().stream().map(Owner::id).filter(chosen).toList();
    }
}
