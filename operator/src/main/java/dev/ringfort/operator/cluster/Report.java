package dev.ringfort.operator.cluster;

import dev.ringfort.admin.Move;
import dev.ringfort.admin.Ring;
import dev.ringfort.operator.ledger.Ledger.Seat;
import dev.ringfort.operator.ledger.Ledger.Standing;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.resource.ClusterStatus;
import dev.ringfort.operator.resource.ClusterStatus.DatacenterStatus;
import dev.ringfort.operator.resource.ClusterStatus.MemberStatus;
import dev.ringfort.operator.resource.Condition;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A cluster's status: what is happening to each datacenter and member, and how far along it is. */
record Report(Desired desired, Observed observed) {

    ClusterStatus status(Condition ready) {
        return new ClusterStatus(
                ready.observedGeneration(),
                List.of(ready),
                observed.ledger().map(ledger -> ledger.clusterId().toString()).orElse(null),
                desired.names().clients(),
                observed.pods().filter(observed::serves).count() + "/"
                        + desired.slots().count(),
                observed.move().map(move -> move.percent() + "%").orElse(null),
                datacenters());
    }

    List<DatacenterStatus> datacenters() {
        return new Provisioning(desired, observed)
                .datacenters()
                .map(this::datacenter)
                .toList();
    }

    private DatacenterStatus datacenter(String name) {
        var provisioning = new Provisioning(desired, observed);
        var restarts = new Restarts(provisioning, observed);
        List<NodePod> pods = observed.pods()
                .filter(pod -> pod.slot().datacenter().equals(name))
                .toList();
        int serving = (int) pods.stream().filter(observed::serves).count();
        int updated = observed.workload(name).filter(provisioning::upToDate).isEmpty()
                ? 0
                : (int) pods.stream()
                        .filter(pod -> pod.phase() != NodePod.Phase.TERMINATING && !restarts.outdated(pod))
                        .count();
        List<MemberStatus> members = Stream.of(
                        desired.slots().filter(slot -> slot.datacenter().equals(name)),
                        pods.stream().map(NodePod::slot),
                        observed.seats(name).map(Seat::slot))
                .flatMap(Function.identity())
                .distinct()
                .sorted()
                .map(this::member)
                .toList();
        String state = change(name)
                .orElse(updated < pods.size() ? "Restarting" : serving < desired.nodes(name) ? "Degraded" : "Ready");
        return new DatacenterStatus(
                name, desired.names().datacenter(name), state, desired.nodes(name), serving, updated, members);
    }

    private Optional<String> change(String datacenter) {
        if (desired.lost(datacenter)) {
            return Optional.of("Lost");
        } else if (desired.spec().asksForPause()) {
            return Optional.of("Paused");
        } else if (desired.nodes(datacenter) == 0) {
            return Optional.of("Removing");
        } else if (observed.seats(datacenter).anyMatch(seat -> observed.lost(seat) || seat.replaces() != null)
                || observed.members(datacenter).anyMatch(member -> member.state() == Ring.Member.State.LOST)) {
            return Optional.of("Replacing");
        } else if (observed.seats(datacenter).anyMatch(seat -> !seat.hasDeparted() && !desired.wants(seat.slot()))) {
            return Optional.of("Shrinking");
        } else if (observed.seats(datacenter).filter(this::hasJoined).count() < desired.nodes(datacenter)) {
            return Optional.of("Growing");
        }
        return Optional.of("GrowingVolumes").filter(_ -> new Volumes(desired, observed).growing(datacenter));
    }

    private boolean hasJoined(Seat seat) {
        return seat.standing() == Standing.JOINED
                && !observed.is(seat, Ring.Member.State.WAITING)
                && !observed.is(seat, Ring.Member.State.JOINING);
    }

    private MemberStatus member(Slot slot) {
        Optional<Seat> seat = observed.seat(slot);
        Optional<Ring.Member> member = seat.flatMap(found -> observed.member(found.hostId()));
        return new MemberStatus(
                desired.names().pod(slot),
                seat.map(found -> found.hostId().toString()).orElse(null),
                member.map(Ring.Member::rack).orElse(null),
                seat.map(this::state).orElse("Pending"),
                member.flatMap(this::percent).map(percent -> percent + "%").orElse(null),
                observed.claim(slot)
                        .filter(Claim::bound)
                        .map(claim -> claim.capacity().toString())
                        .orElse(null));
    }

    private String state(Seat seat) {
        if (seat.hasDeparted() || observed.hasDeparted(seat.hostId())) {
            return seat.leavingClaim() == null ? "Lost" : "Left";
        }
        if (observed.lost(seat)) {
            return "Lost";
        }
        Optional<NodePod> pod = observed.pod(seat.slot());
        if (pod.flatMap(observed::seated).isEmpty()) {
            return seat.standing() == Standing.INVITED ? "Pending" : "Down";
        }
        return observed.member(seat.hostId())
                .map(member -> switch (member.state()) {
                    case WAITING -> "Waiting";
                    case JOINING -> "Joining";
                    case NORMAL -> pod.filter(observed::serves).isPresent() ? "Serving" : "Down";
                    case LEAVING -> "Leaving";
                    case LOST -> "Lost";
                })
                .orElse(seat.standing() == Standing.INVITED ? "Waiting" : "Down");
    }

    /** A member that receives data has a transfer of its own. One that leaves is as far as the whole move. */
    private Optional<Integer> percent(Ring.Member member) {
        return observed.move()
                .flatMap(move -> move.transfers().stream()
                        .filter(transfer -> transfer.hostId().equals(member.hostId()))
                        .findFirst()
                        .map(transfer -> new Move(move.step(), List.of(), List.of(transfer), null).percent())
                        .or(() -> Optional.of(move.percent())
                                .filter(_ -> member.state() == Ring.Member.State.LEAVING
                                        || member.state() == Ring.Member.State.JOINING)));
    }
}
