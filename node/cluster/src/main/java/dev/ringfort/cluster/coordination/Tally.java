package dev.ringfort.cluster.coordination;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.ring.Owner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where each replica of one request stands, and what that means for its quotas. Only the request's loop may touch it. */
final class Tally {
    private enum State {
        DOWN,
        IDLE,
        ASKED,
        ANSWERED,
        FAILED
    }

    private final Consistency level;
    private final List<Owner> replicas;
    private final List<Quota> quotas;
    private final State[] states;
    private @Nullable SortedMap<HostId, String> errors;
    private boolean anyBroke;
    private Runnable progress = () -> {};

    /**
     * Notes which replicas are up, once, so that the check and the sending cannot disagree.
     *
     * @throws CoordinationException.Unavailable if too few are
     */
    Tally(Consistency level, List<Owner> replicas, List<Quota> quotas, Predicate<HostId> isUp) {
        this.level = level;
        this.replicas = replicas;
        this.quotas = quotas;
        this.states = new State[replicas.size()];
        for (int i = 0; i < states.length; i++) {
            states[i] = isUp.test(replicas.get(i).id()) ? State.IDLE : State.DOWN;
        }
        for (Quota quota : quotas) {
            int alive = count(quota, State.IDLE);
            if (alive < quota.required() && level != Consistency.ANY) {
                throw new CoordinationException.Unavailable(level, quota.datacenter(), quota.required(), alive);
            }
        }
    }

    Consistency level() {
        return level;
    }

    /** Runs the action as soon as these quotas are met, and perhaps again. They are of the same replicas. */
    Tally onceMet(List<Quota> first, Runnable action) {
        progress = () -> {
            if (meets(first)) {
                action.run();
            }
        };
        return this;
    }

    void forEachDown(Consumer<Owner> action) {
        for (int i = 0; i < states.length; i++) {
            if (states[i] == State.DOWN) {
                action.accept(replicas.get(i));
            }
        }
    }

    /** Treats the replica as down. */
    void shun(Owner replica) {
        states[replicas.indexOf(replica)] = State.DOWN;
    }

    /** Whether those that have yet to be asked are enough. */
    boolean isWithinReach() {
        return quotas.stream().allMatch(quota -> count(quota, State.IDLE) >= quota.required());
    }

    boolean isIdle(Owner replica) {
        return states[replicas.indexOf(replica)] == State.IDLE;
    }

    /** The most that any one quota asks for. */
    int required() {
        return quotas.stream().mapToInt(Quota::required).max().orElseThrow();
    }

    boolean hasAnswered(Owner replica) {
        return states[replicas.indexOf(replica)] == State.ANSWERED;
    }

    /** Marks every replica that is up as asked, and returns them, nearest first. */
    List<Owner> enlistAll() {
        List<Owner> enlisted = new ArrayList<>(states.length);
        for (int i = 0; i < states.length; i++) {
            if (states[i] == State.IDLE) {
                states[i] = State.ASKED;
                enlisted.add(replicas.get(i));
            }
        }
        return enlisted;
    }

    /**
     * Marks as asked, and returns, the nearest replicas that the quotas still need.
     *
     * @param trustAsked whether to count on those that were asked and have not answered
     */
    List<Owner> enlistEnough(boolean trustAsked) {
        List<Owner> enlisted = new ArrayList<>(states.length);
        for (int i = 0; i < states.length; i++) {
            if (states[i] == State.IDLE && isWanted(replicas.get(i), trustAsked ? List.of() : enlisted, trustAsked)) {
                states[i] = State.ASKED;
                enlisted.add(replicas.get(i));
            }
        }
        return enlisted;
    }

    /** The replicas that would bring a quota closer, of those in the datacenter of the nearest. */
    List<Owner> nearestWanted() {
        List<Owner> wanted = new ArrayList<>(states.length);
        for (int i = 0; i < states.length; i++) {
            Owner replica = replicas.get(i);
            if (states[i] == State.IDLE
                    && isWanted(replica, List.of(), true)
                    && (wanted.isEmpty()
                            || wanted.getFirst()
                                    .location()
                                    .datacenter()
                                    .equals(replica.location().datacenter()))) {
                wanted.add(replica);
            }
        }
        return wanted;
    }

    void enlist(Owner replica) {
        states[replicas.indexOf(replica)] = State.ASKED;
    }

    boolean hasIdle() {
        return Arrays.asList(states).contains(State.IDLE);
    }

    boolean awaitsAny() {
        return Arrays.asList(states).contains(State.ASKED);
    }

    void answered(Owner replica) {
        states[replicas.indexOf(replica)] = State.ANSWERED;
        progress.run();
    }

    /** A replica that was asked in two ways and has answered one of them stays answered. */
    void failed(Owner replica, Throwable failure) {
        int index = replicas.indexOf(replica);
        if (states[index] == State.ANSWERED) {
            return;
        }
        states[index] = State.FAILED;
        boolean refused = CallException.is(CallException.Reason.REFUSED, failure);
        if (refused || CallException.is(CallException.Reason.FAILED, failure)) {
            anyBroke |= !refused;
            if (errors == null) {
                errors = new TreeMap<>();
            }
            errors.put(replica.id(), CallException.describe(failure));
        }
    }

    boolean isMet() {
        return meets(quotas);
    }

    private boolean meets(List<Quota> wanted) {
        for (Quota quota : wanted) {
            if (count(quota, State.ANSWERED) < quota.required()) {
                return false;
            }
        }
        return true;
    }

    CoordinationException writeFailure() {
        return failure(CoordinationException.WriteTimeout::new);
    }

    CoordinationException readFailure(boolean dataPresent) {
        return failure((consistency, required, received) ->
                new CoordinationException.ReadTimeout(consistency, required, received, dataPresent));
    }

    private interface Timeout {
        CoordinationException of(Consistency level, int required, int received);
    }

    /** EACH_QUORUM reports the sum over its datacenters; a moving range, the placement that is furthest from its level. */
    private CoordinationException failure(Timeout timeout) {
        Collection<Quota> reported = quotas.stream()
                .collect(Collectors.toMap(
                        quota -> Optional.ofNullable(quota.datacenter()),
                        quota -> quota,
                        BinaryOperator.minBy(Comparator.comparingInt(this::received))))
                .values();
        int required = reported.stream().mapToInt(Quota::required).sum();
        int received = reported.stream().mapToInt(this::received).sum();
        if (errors == null) {
            return timeout.of(level, required, received);
        }
        return anyBroke
                ? new CoordinationException.ReplicaFailure(level, required, received, errors)
                : new CoordinationException.Refused(level, required, received, errors);
    }

    private int received(Quota quota) {
        return Math.min(quota.required(), count(quota, State.ANSWERED));
    }

    private boolean isWanted(Owner replica, List<Owner> justEnlisted, boolean trustAsked) {
        for (Quota quota : quotas) {
            if (quota.candidates().contains(replica)) {
                long expected = trustAsked
                        ? count(quota, State.ASKED)
                        : justEnlisted.stream()
                                .filter(quota.candidates()::contains)
                                .count();
                if (count(quota, State.ANSWERED) + expected < quota.required()) {
                    return true;
                }
            }
        }
        return false;
    }

    private int count(Quota quota, State state) {
        int count = 0;
        for (Owner candidate : quota.candidates()) {
            count += states[replicas.indexOf(candidate)] == state ? 1 : 0;
        }
        return count;
    }
}
