package dev.ringfort.operator.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class NamesTest {
    private static final List<String> CLUSTERS = List.of(
            "a",
            "a-b",
            "a.b",
            "a--b",
            "a-cql",
            "1a",
            "rf-1a",
            "x".repeat(63),
            "x".repeat(62) + "y",
            "x".repeat(40) + "-y",
            "x".repeat(47));
    private static final List<String> DATACENTERS = List.of(
            "dc_east",
            "dc-east",
            "DC_East",
            "dc.east",
            "c",
            "b-c",
            "cql",
            "peers",
            "0",
            "c-0",
            "z".repeat(63),
            "z".repeat(62) + "Z");

    @Test
    void everyNameIsValidAndNoTwoCollide() {
        List<String> all = new ArrayList<>();
        for (String cluster : CLUSTERS) {
            var names = new Names(cluster);
            all.addAll(List.of(names.peers(), names.clients(), names.secret()));
            DATACENTERS.forEach(datacenter -> all.add(names.datacenter(datacenter)));
        }

        assertThat(all).doesNotHaveDuplicates().allMatch(name -> name.matches("[a-z]([a-z0-9-]{0,50}[a-z0-9])?"));
    }

    @Test
    void namesNeverChangeSinceVolumesAreFoundByThem() {
        var names = new Names("shop");

        assertThat(names.secret()).isEqualTo("shop-identity");
        assertThat(names.clients()).isEqualTo("shop-cql");
        assertThat(names.pod(new Slot("dc_east", 2))).isEqualTo("shop-dc-east-0b0bed3ae0-2");
    }

    @Test
    void onlyWhatAStatefulSetMakesHasASlot() {
        var names = new Names("shop");
        var slot = new Slot("dc_east", 12);

        assertThat(names.slotOf(named(names.pod(slot)))).contains(slot);
        assertThat(names.slotOf(named("data-" + names.pod(slot)))).contains(slot);
        assertThat(names.slotOf(named("debug-copy-12"))).isEmpty();
    }

    private static Pod named(String name) {
        return new PodBuilder()
                .withNewMetadata()
                .withName(name)
                .withLabels(Labels.of("shop", "dc_east"))
                .endMetadata()
                .build();
    }
}
