package dev.ringfort.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.admin.Enrollment;
import dev.ringfort.admin.NodeInfo;
import dev.ringfort.admin.Ring;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.resource.Storage;
import dev.ringfort.operator.survey.Answer;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;

/** A model of the database: volumes, and the ring that the nodes on them form. It fails a second founding. */
final class Nodes {
    final SortedMap<Slot, Volume> volumes = new TreeMap<>();
    final Map<UUID, Ring.Member> ring = new LinkedHashMap<>();
    private long ids;

    static final class Volume {
        String claimUid;
        Storage storage;
        UUID hostId;
        Enrollment enrollment;
    }

    UUID freshId() {
        return new UUID(0, ++ids);
    }

    void provision(Slot slot, Storage storage) {
        if (!volumes.containsKey(slot)) {
            var volume = new Volume();
            volume.claimUid = freshId().toString();
            volume.storage = storage;
            volume.hostId = freshId();
            volumes.put(slot, volume);
        }
    }

    /** Empties a volume and keeps its claim. */
    void wipe(Slot slot) {
        Volume volume = volumes.get(slot);
        volume.hostId = freshId();
        volume.enrollment = null;
    }

    void enroll(Enrollment enrollment) {
        if (enrollment.mode() == Enrollment.Mode.FOUND) {
            assertThat(volumes.values())
                    .as("volumes when a cluster is founded")
                    .allMatch(volume -> volume.enrollment == null);
            ring.clear();
        }
        volumes.values().stream()
                .filter(volume -> volume.hostId.equals(enrollment.hostId()))
                .forEach(volume -> volume.enrollment = enrollment);
    }

    /** Lets the running nodes found or join. */
    void run(Set<Slot> running) {
        for (Slot slot : running) {
            Enrollment enrollment = volumes.get(slot).enrollment;
            if (enrollment != null
                    && (enrollment.mode() == Enrollment.Mode.FOUND
                            || running.stream().anyMatch(this::isMember))) {
                ring.putIfAbsent(
                        enrollment.hostId(), member(enrollment.hostId(), slot.datacenter(), enrollment.rack(), true));
            }
        }
    }

    Answer answer(Slot slot, Set<Slot> running) {
        if (!running.contains(slot)) {
            return new Answer.Silent();
        }
        Volume volume = volumes.get(slot);
        var address = InetSocketAddress.createUnresolved(slot.datacenter(), slot.ordinal());
        if (volume.enrollment == null) {
            return new Answer.Empty(address, volume.hostId);
        }
        UUID clusterId = volume.enrollment.clusterId();
        return isMember(slot)
                ? new Answer.Enrolled(
                        address, volume.hostId, clusterId, NodeInfo.State.SERVING, view(clusterId, running))
                : new Answer.Enrolled(address, volume.hostId, clusterId, NodeInfo.State.STARTING, null);
    }

    boolean isMember(Slot slot) {
        return volumes.containsKey(slot) && ring.containsKey(volumes.get(slot).hostId);
    }

    private Ring view(UUID clusterId, Set<Slot> running) {
        List<UUID> up = running.stream().map(slot -> volumes.get(slot).hostId).toList();
        List<Ring.Member> members = ring.values().stream()
                .map(known -> member(known.hostId(), known.datacenter(), known.rack(), up.contains(known.hostId())))
                .toList();
        return new Ring(clusterId, "shop", new Ring.Epoch(1, ring.size()), members);
    }

    private static Ring.Member member(UUID hostId, String datacenter, String rack, boolean up) {
        return new Ring.Member(hostId, null, datacenter, rack, Ring.Member.State.NORMAL, up, false, 16, 0, 0, 0);
    }
}
