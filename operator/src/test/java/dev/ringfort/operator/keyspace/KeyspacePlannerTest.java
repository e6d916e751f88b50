package dev.ringfort.operator.keyspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.admin.KeyspaceSettings;
import dev.ringfort.admin.Move;
import dev.ringfort.admin.Ring;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.ClusterSpec;
import dev.ringfort.operator.resource.Specs;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyspacePlannerTest {
    private static final InetSocketAddress NODE = InetSocketAddress.createUnresolved("node", 1);
    private static final ClusterSpec CLUSTER =
            Specs.cluster("shop", "datacenters: [{name: east, nodes: 3}]").getSpec();
    private static final String THREE = "replication: {east: 3}";
    private static final String DROPPED = THREE + ", deletionPolicy: Delete";

    @Test
    void aKeyspaceWaitsForItsClusterAndItsReplicasAndIsThenCreated() {
        assertThat(reason(applied(THREE).next(new Sighting.NoCluster()))).isEqualTo(Reason.CLUSTER_NOT_FOUND);
        assertThat(reason(applied(THREE).next(new Sighting.NoNode(CLUSTER, false))))
                .isEqualTo(Reason.WAITING_FOR_CLUSTER);
        assertThat(reason(applied(THREE).next(absent(2)))).isEqualTo(Reason.WAITING_FOR_CLUSTER);
        assertThat(applied(THREE).next(absent(3))).isEqualTo(new KeyspaceStep.Create(NODE));
        assertThat(applied(THREE).next(existing(3, "app", true))).isEqualTo(new KeyspaceStep.Settled());
    }

    @Test
    void aFactorOfTwoInAnyDatacenterDrawsACautionAndTheKeyspaceIsStillReady() {
        assertThat(applied("replication: {west: 2, north: 3, east: 2}").caution())
                .hasValueSatisfying(caution -> {
                    assertThat(caution.reason()).isEqualTo("ReplicationFactorTwo");
                    assertThat(caution.message()).contains("2 in east, west, so");
                });
        assertThat(applied("replication: {east: 1, west: 1, north: 3}").caution())
                .isEmpty();
        assertThat(applied("replication: {east: 2}").next(existing(2, "app", true)))
                .isEqualTo(new KeyspaceStep.Settled());
    }

    @Test
    void aKeyspaceIsNotReadyWhileItHasFewerNodesThanReplicas() {
        assertThat(reason(applied("replication: {east: 4}").next(existing(4, "app", true))))
                .isEqualTo(Reason.WAITING_FOR_CLUSTER);
    }

    @Test
    void replicasThatTheClusterCouldNeverHoldAreRefused() {
        assertThat(reason(applied("replication: {East: 3}").next(absent(3)))).isEqualTo(Reason.UNKNOWN_DATACENTER);
        assertThat(reason(applied("replication: {east: 4}").next(absent(3)))).isEqualTo(Reason.TOO_FEW_NODES);
    }

    @Test
    void anExistingKeyspaceIsAdoptedAndGivenTheReplication() {
        assertThat(applied(THREE).next(existing(3, null, false))).isEqualTo(new KeyspaceStep.Adopt(NODE));
        assertThat(applied(THREE).next(existing(2, null, false))).isEqualTo(new KeyspaceStep.Change(NODE));
    }

    @Test
    void aChangeOfReplicationIsReadyOnlyOnceTheDataIsThere() {
        assertThat(applied(THREE).next(existing(1, "app", true))).isEqualTo(new KeyspaceStep.Change(NODE));
        assertThat(applied(THREE).next(moving("app")))
                .isEqualTo(new KeyspaceStep.Wait(Reason.DATA_MOVING.because("Data is moving: 25%% is copied.")));
        assertThat(applied(THREE).next(moving("other"))).isEqualTo(new KeyspaceStep.Settled());
    }

    @Test
    void aChangeThatIsUnderWayCanBeTakenBack() {
        assertThat(applied("replication: {east: 1}").next(moving("app"))).isEqualTo(new KeyspaceStep.Change(NODE));
    }

    @Test
    void aChangeWaitsForANewDatacenterAndIsRefusedForAnUnknownOne() {
        KeyspacePlanner extended = applied("replication: {east: 3, west: 1}");

        assertThat(reason(extended.next(existing(3, "app", true)))).isEqualTo(Reason.UNKNOWN_DATACENTER);
        assertThat(reason(extended.next(withWest("", Map.of("east", 3))))).isEqualTo(Reason.WAITING_FOR_CLUSTER);
    }

    @Test
    void aKeyspaceThatNamesALostDatacenterSaysSoUntilItIsTakenOut() {
        Sighting lost = withWest("lost: true", Map.of("east", 3, "west", 1));

        assertThat(reason(applied("replication: {east: 3, west: 1}").next(lost)))
                .isEqualTo(Reason.DATACENTER_LOST);
        assertThat(reason(applied("replication: {east: 2, west: 1}").next(lost)))
                .isEqualTo(Reason.DATACENTER_LOST);
        assertThat(applied(THREE).next(lost)).isEqualTo(new KeyspaceStep.Change(NODE));
    }

    @Test
    void anotherResourcesKeyspaceIsTakenOverOnlyOnceThatResourceIsGone() {
        assertThat(reason(applied(THREE).next(existing(3, "other", true)))).isEqualTo(Reason.MANAGED_ELSEWHERE);
        assertThat(applied(THREE).next(existing(3, "other", false))).isEqualTo(new KeyspaceStep.Release(NODE, "other"));
    }

    @Test
    void deletionKeepsTheDataUnlessThePolicySaysDelete() {
        assertThat(deleted(THREE).next(existing(3, "app", true))).isEqualTo(new KeyspaceStep.Release(NODE, "app"));
        assertThat(deleted(DROPPED).next(existing(3, "app", true))).isEqualTo(new KeyspaceStep.Drop(NODE));
    }

    @Test
    void aKeyspaceThatTheResourceNeverManagedIsNotDropped() {
        assertThat(deleted(DROPPED).next(existing(2, null, false))).isEqualTo(new KeyspaceStep.Settled());
        assertThat(deleted(DROPPED).next(existing(3, "other", true))).isEqualTo(new KeyspaceStep.Settled());
    }

    @Test
    void deletionWaitsForAClusterThatIsDownButNotForOneThatIsGoneOrNeverRan() {
        assertThat(reason(deleted(DROPPED).next(new Sighting.NoNode(CLUSTER, true))))
                .isEqualTo(Reason.WAITING_FOR_CLUSTER);
        assertThat(deleted(DROPPED).next(new Sighting.NoNode(CLUSTER, false))).isEqualTo(new KeyspaceStep.Settled());
        assertThat(deleted(THREE).next(new Sighting.NoCluster())).isEqualTo(new KeyspaceStep.Settled());
        assertThat(deleted(DROPPED).next(new Sighting.NoCluster())).isEqualTo(new KeyspaceStep.Abandon());
    }

    private static KeyspacePlanner applied(String fields) {
        return new KeyspacePlanner(Specs.keyspace("app", "cluster: shop, " + fields));
    }

    private static KeyspacePlanner deleted(String fields) {
        KeyspacePlanner planner = applied(fields);
        planner.resource().getMetadata().setDeletionTimestamp("2026-01-01T00:00:00Z");
        return planner;
    }

    private static Sighting absent(int members) {
        return new Sighting.Reached(CLUSTER, NODE, ring(members), Optional.empty(), false);
    }

    private static Sighting existing(int replicas, String manager, boolean managerExists) {
        return new Sighting.Reached(
                CLUSTER,
                NODE,
                ring(3),
                Optional.of(new KeyspaceSettings(Map.of("east", replicas), manager)),
                managerExists);
    }

    private static Sighting moving(String keyspace) {
        var move =
                new Move(Move.Step.COPYING, List.of(keyspace), List.of(new Move.Transfer(new UUID(0, 1), 1, 4)), null);
        return new Sighting.Reached(
                CLUSTER, NODE, ring(3, move), Optional.of(new KeyspaceSettings(Map.of("east", 3), "app")), true);
    }

    /** A Cluster with a second datacenter that has no member. */
    private static Sighting withWest(String fields, Map<String, Integer> replication) {
        ClusterSpec cluster = Specs.cluster(
                        "shop", "datacenters: [{name: east, nodes: 3}, {name: west, nodes: 1, %s}]".formatted(fields))
                .getSpec();
        return new Sighting.Reached(
                cluster, NODE, ring(3), Optional.of(new KeyspaceSettings(replication, "app")), true);
    }

    private static Ring ring(int members) {
        return ring(members, null);
    }

    private static Ring ring(int members, Move move) {
        return new Ring(
                new UUID(1, 1),
                "shop",
                new Ring.Epoch(1, 1),
                IntStream.range(0, members)
                        .mapToObj(i -> new Ring.Member(
                                new UUID(0, i), null, "east", "a", Ring.Member.State.NORMAL, true, true, 16, 0, 0, 0))
                        .toList(),
                List.of(),
                move);
    }

    private static Reason reason(KeyspaceStep step) {
        return ((KeyspaceStep.Wait) step).finding().reason();
    }
}
