package dev.ringfort.e2e.kubernetes;

import static dev.ringfort.e2e.kubernetes.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.Optional;

/** A Cluster or a Keyspace, read as JSON rather than through the operator's own classes. */
record Resource(Scenario scenario, String plural, String name) {

    static Resource cluster(Scenario scenario, String name) {
        return new Resource(scenario, "clusters", name);
    }

    static Resource keyspace(Scenario scenario, String name) {
        return new Resource(scenario, "keyspaces", name);
    }

    void awaitReady() {
        awaitReadyIs("True");
    }

    Condition awaitNotReady() {
        return awaitReadyIs("False");
    }

    private Condition awaitReadyIs(String status) {
        return await("%s/%s has Ready=%s".formatted(plural, name, status))
                .until(
                        this::ready,
                        ready -> ready.isPresent() && ready.get().getStatus().equals(status))
                .orElseThrow();
    }

    /** The Ready condition, unless the status speaks of an older spec. */
    private Optional<Condition> ready() {
        var serialization = scenario.client().getKubernetesSerialization();
        String json = scenario.client()
                .raw("/apis/ringfort.dev/v1alpha1/namespaces/%s/%s/%s".formatted(scenario.namespace(), plural, name));
        assertThat(json).as("%s/%s", plural, name).isNotNull();
        JsonNode resource = serialization.unmarshal(json, JsonNode.class);
        return resource.at("/status/conditions")
                .valueStream()
                .filter(_ -> resource.at("/status/observedGeneration").equals(resource.at("/metadata/generation")))
                .map(condition -> serialization.convertValue(condition, Condition.class))
                .filter(condition -> condition.getType().equals("Ready"))
                .findFirst();
    }
}
