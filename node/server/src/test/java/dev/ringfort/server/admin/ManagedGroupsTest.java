package dev.ringfort.server.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.admin.ManagedGroup;
import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.cluster.policy.WorkloadGroup;
import dev.ringfort.cluster.policy.Workloads;
import java.util.List;
import org.junit.jupiter.api.Test;

class ManagedGroupsTest {
    private static final Workloads BY_CQL = Workloads.INITIAL
            .assigning("clerk", WorkloadGroup.named("web"))
            .assigning("analyst", WorkloadGroup.named("reports"));

    @Test
    void aGroupOfAListedNameIsAdoptedAndTheOthersAreLeftAlone() {
        Workloads next = manage(BY_CQL, weak("web", "shop"));

        assertThat(ManagedGroups.shown(next).groups()).containsExactly(weak("web", "shop"));
        assertThat(next.listing("clerk")).isEmpty();
        assertThat(next.find("reports")).isEqualTo(BY_CQL.find("reports"));
    }

    @Test
    void aListedRoleLeavesTheGroupThatItWasIn() {
        Workloads next = manage(BY_CQL, weak("cached", "analyst"));

        assertThat(next.listing("analyst").map(WorkloadGroup::name)).contains("cached");
        assertThat(next.find("reports")).contains(WorkloadGroup.named("reports"));
    }

    @Test
    void aGroupThatIsNoLongerListedGoesAndTheDefaultOneLosesItsSettings() {
        Workloads next = manage(BY_CQL, weak("default"), weak("cached", "shop"));
        assertThat(next.find("default").map(WorkloadGroup::consistency)).contains(QueryConsistency.WEAK);

        assertThat(manage(next)).isEqualTo(BY_CQL);
    }

    @Test
    void aDefaultGroupThatCqlHasAlteredKeepsItsSettings() {
        Workloads altered = BY_CQL.assigning("guest", WorkloadGroup.named("default"));

        assertThat(manage(altered)).isEqualTo(altered);
    }

    @Test
    void aNameOrARoleThatIsListedTwiceIsRefused() {
        assertThatThrownBy(() -> manage(BY_CQL, weak("a"), weak("a"))).hasMessageContaining("'a' is listed twice");
        assertThatThrownBy(() -> manage(BY_CQL, weak("a", "shop"), weak("b", "shop")))
                .hasMessageContaining("'shop' is in 'a' and 'b'");
    }

    private static Workloads manage(Workloads all, ManagedGroup... groups) {
        return ManagedGroups.manage(new ManagedGroup.All(List.of(groups))).apply(all);
    }

    private static ManagedGroup weak(String name, String... roles) {
        return new ManagedGroup(name, "Weak", 500L, List.of("ALL"), List.of(roles));
    }
}
