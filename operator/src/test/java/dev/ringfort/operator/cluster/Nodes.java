package dev.ringfort.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.admin.AdminException.Refused;
import dev.ringfort.admin.Enrollment;
import dev.ringfort.admin.ManagedGroup;
import dev.ringfort.admin.Move;
import dev.ringfort.admin.NodeInfo;
import dev.ringfort.admin.Ring;
import dev.ringfort.admin.Ring.Member.State;
import dev.ringfort.admin.Throughput;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.survey.Answer;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * A model of the database: the ring, its voters, and one move at a time. It refuses what nodes refuse, and fails the test
 * on what they would have to take on trust.
 */
final class Nodes {
    /** The fingerprint of the certificates that every node has loaded. */
    String credentials;

    private static final int VOTERS = 3;
    private static final int MOVE_TICKS = 4;

    final Map<UUID, Member> ring = new LinkedHashMap<>();
    final Set<UUID> departed = new LinkedHashSet<>();
    final Set<UUID> handedOver = new HashSet<>();
    final Map<String, Replication> keyspaces = new TreeMap<>();

    /** Whether the first node fails to hear from the second, though both run. */
    BiPredicate<UUID, UUID> deaf = (listener, speaker) -> false;

    /** A move of a keyspace's data that lasts until the test ends it. */
    String movingKeyspace;

    /** Nodes that answer and never finish starting. */
    final Set<Slot> stuck = new HashSet<>();

    final Map<Slot, Throughput> limits = new TreeMap<>();

    /** What a node says of the managed workload groups. */
    Grouping.Seen groups = new Grouping.Seen.Groups(ManagedGroup.All.NONE);

    long bytesOnDisk;
    int recoveries;
    private Set<UUID> up = Set.of();
    private List<Member> moving = List.of();
    private int ticksMoved;

    static final class Member {
        UUID hostId;
        String datacenter;
        String rack;
        State state = State.WAITING;
        int tokens;
        boolean voter;
    }

    /** Tells which volumes have a running node. One that has departed does not start. */
    void see(Map<Slot, Volume> running) {
        up = new HashSet<>();
        running.values().stream()
                .map(volume -> volume.hostId)
                .filter(hostId -> !departed.contains(hostId))
                .forEach(up::add);
    }

    void run(Map<Slot, Volume> running) {
        see(running);
        running.forEach((slot, volume) -> {
            if (volume.enrollment != null && up.contains(volume.hostId) && !ring.containsKey(volume.hostId)) {
                register(slot, volume.enrollment);
            }
        });
        if (hasQuorum()) {
            move();
            elect();
        }
    }

    void found() {
        ring.clear();
        moving = List.of();
    }

    void decommission(UUID hostId) throws Refused {
        Member member = ring.get(hostId);
        requireQuorum();
        long staying = members(State.NORMAL)
                .filter(other -> other != member && other.datacenter.equals(member.datacenter))
                .count();
        if (keyspaces.values().stream().anyMatch(keyspace -> keyspace.in(member.datacenter) > staying)) {
            throw new Refused(409, "too few nodes would be left");
        }
        assertThat(member.state).isIn(State.NORMAL, State.LEAVING);
        member.state = State.LEAVING;
    }

    void stay(UUID hostId) throws Refused {
        requireQuorum();
        Member member = ring.get(hostId);
        if (member.tokens == 0 || (moving.contains(member) && ticksMoved >= MOVE_TICKS - 1)) {
            throw new Refused(409, "it has handed its data over");
        }
        member.state = State.NORMAL;
        moving = moving.contains(member) ? List.of() : moving;
    }

    void remove(List<UUID> hostIds) throws Refused {
        requireQuorum();
        if (hostIds.stream().anyMatch(up::contains)) {
            throw new Refused(409, "one of them is up");
        }
        hostIds.forEach(this::lose);
    }

    void manage(ManagedGroup.All all) throws Refused {
        requireQuorum();
        assertThat(groups).isInstanceOf(Grouping.Seen.Groups.class);
        groups = new Grouping.Seen.Groups(all);
    }

    /** Returns the voters that it shuts out. */
    List<UUID> recover(UUID through) throws Refused {
        if (hasQuorum()) {
            throw new Refused(409, "there is nothing to recover");
        }
        List<UUID> lost = ring.values().stream()
                .filter(member -> member.voter && !up.contains(member.hostId))
                .map(member -> member.hostId)
                .toList();
        recoveries++;
        ring.values().forEach(member -> member.voter = member.hostId.equals(through));
        elect();
        return lost;
    }

    Answer answer(Slot slot, Volume volume) {
        var address = InetSocketAddress.createUnresolved(slot.datacenter(), slot.ordinal());
        if (volume.enrollment == null) {
            return new Answer.Empty(address, volume.hostId);
        }
        UUID clusterId = volume.enrollment.clusterId();
        Member member = ring.get(volume.hostId);
        if (member == null || stuck.contains(slot)) {
            return new Answer.Enrolled(
                    address, volume.hostId, clusterId, NodeInfo.State.STARTING, null, null, credentials);
        }
        NodeInfo.State state = serves(volume.hostId)
                ? NodeInfo.State.SERVING
                : member.state == State.LEAVING ? NodeInfo.State.DRAINED : NodeInfo.State.JOINING;
        return new Answer.Enrolled(
                address,
                volume.hostId,
                clusterId,
                state,
                view(clusterId, volume.hostId),
                moves() ? limits.getOrDefault(slot, new Throughput(0)) : null,
                credentials);
    }

    boolean serves(UUID hostId) {
        Member member = ring.get(hostId);
        return member != null && member.tokens > 0 && (member.state == State.NORMAL || member.state == State.LEAVING);
    }

    boolean moves() {
        return !moving.isEmpty() || movingKeyspace != null;
    }

    Stream<Member> members(State state) {
        return ring.values().stream().filter(member -> member.state == state);
    }

    void keyspace(String name, Map<String, Integer> replicas) {
        keyspaces.put(name, new Replication(name, true, replicas, replicas, replicas));
    }

    private void register(Slot slot, Enrollment enrollment) {
        var member = new Member();
        member.hostId = enrollment.hostId();
        member.datacenter = slot.datacenter();
        member.rack = enrollment.rack();
        if (enrollment.mode() == Enrollment.Mode.FOUND) {
            member.state = State.NORMAL;
            member.tokens = 16;
            member.voter = true;
        } else if (!hasQuorum()) {
            return;
        } else if (enrollment.replaces() != null) {
            lose(enrollment.replaces());
        }
        ring.put(member.hostId, member);
    }

    private void lose(UUID hostId) {
        Member member = ring.get(hostId);
        if (member != null) {
            departed.add(hostId);
            moving = moving.contains(member) ? List.of() : moving;
            member.state = State.LOST;
            member.voter = false;
            if (member.tokens == 0) {
                ring.remove(hostId);
            }
        }
    }

    /** A move waits for every member of its datacenters that is not lost. */
    private void move() {
        members(State.LEAVING)
                .filter(member -> member.tokens == 0 && up.contains(member.hostId))
                .toList()
                .forEach(member -> {
                    ring.remove(member.hostId);
                    departed.add(member.hostId);
                    handedOver.add(member.hostId);
                });
        if (!moves()) {
            startMove();
        } else if (!moving.isEmpty() && !blocked() && ++ticksMoved >= MOVE_TICKS) {
            moving.forEach(member -> {
                switch (member.state) {
                    case JOINING -> member.state = State.NORMAL;
                    case LEAVING -> member.tokens = 0;
                    default -> ring.remove(member.hostId);
                }
            });
            moving = List.of();
        }
    }

    private void startMove() {
        ticksMoved = 0;
        List<Member> next = new ArrayList<>(members(State.LOST).toList());
        Stream.concat(members(State.JOINING), members(State.WAITING).filter(member -> up.contains(member.hostId)))
                .findFirst()
                .ifPresent(member -> {
                    member.state = State.JOINING;
                    member.tokens = 16;
                    next.add(member);
                });
        moving = next.isEmpty()
                ? members(State.LEAVING)
                        .filter(member -> member.tokens > 0)
                        .limit(1)
                        .toList()
                : next;
    }

    private boolean blocked() {
        return ring.values().stream()
                .filter(member -> member.tokens > 0 && member.state != State.LOST && !up.contains(member.hostId))
                .anyMatch(down -> moving.stream().anyMatch(member -> member.datacenter.equals(down.datacenter)));
    }

    /** Each vote goes to the datacenter that has the fewest. A lone one gives up a vote when another appears. */
    private void elect() {
        members(State.NORMAL)
                .filter(member -> !member.voter && up.contains(member.hostId))
                .min(Comparator.comparingLong(member -> votes(member.datacenter)))
                .ifPresent(next -> {
                    List<Member> voters = ring.values().stream()
                            .filter(member -> member.voter)
                            .toList();
                    if (voters.size() == VOTERS
                            && votes(voters.getLast().datacenter) == VOTERS
                            && votes(next.datacenter) == 0) {
                        voters.getLast().voter = false;
                        next.voter = true;
                    } else if (voters.size() < VOTERS) {
                        next.voter = true;
                    }
                });
    }

    long votes(String datacenter) {
        return ring.values().stream()
                .filter(member -> member.voter && member.datacenter.equals(datacenter))
                .count();
    }

    private boolean hasQuorum() {
        List<Member> voters =
                ring.values().stream().filter(member -> member.voter).toList();
        return voters.stream().filter(member -> up.contains(member.hostId)).count() > voters.size() / 2;
    }

    private void requireQuorum() throws Refused {
        if (!hasQuorum()) {
            throw new Refused(503, "no quorum");
        }
    }

    private Ring view(UUID clusterId, UUID viewer) {
        List<Ring.Member> members = ring.values().stream()
                .map(member -> new Ring.Member(
                        member.hostId,
                        null,
                        member.datacenter,
                        member.rack,
                        member.state,
                        up.contains(member.hostId) && !deaf.test(viewer, member.hostId),
                        member.voter,
                        member.tokens,
                        0,
                        bytesOnDisk,
                        0))
                .toList();
        Move move = new Move(
                Move.Step.COPYING,
                Stream.ofNullable(movingKeyspace).toList(),
                moving.stream()
                        .map(member -> new Move.Transfer(member.hostId, ticksMoved, MOVE_TICKS))
                        .toList(),
                blocked() ? "a member is down" : null);
        return new Ring(clusterId, "shop", new Ring.Epoch(1, 1), members, List.copyOf(departed), moves() ? move : null);
    }
}
