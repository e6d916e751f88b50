package dev.ringfort.e2e.kubernetes;

import static dev.ringfort.e2e.kubernetes.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One of Ringfort's resources, read as JSON rather than through the operator's own classes. */
record Resource(Scenario scenario, String kind, String name) {
    private static final Logger LOG = LoggerFactory.getLogger(Resource.class);

    /** A resource that says the same for this long is stuck. */
    private static final Duration STANDSTILL = Duration.ofMinutes(3);

    static Resource cluster(Scenario scenario, String name) {
        return new Resource(scenario, "Cluster", name);
    }

    static Resource keyspace(Scenario scenario, String name) {
        return new Resource(scenario, "Keyspace", name);
    }

    static Resource role(Scenario scenario, String name) {
        return new Resource(scenario, "Role", name);
    }

    String manifest(String spec) {
        return """
                apiVersion: ringfort.dev/v1alpha1
                kind: %s
                metadata: {name: %s}
                spec: {%s}
                """.formatted(kind, name, spec);
    }

    void apply(String spec) {
        scenario.apply(manifest(spec));
    }

    void patch(String spec) {
        scenario.kubectl("patch", plural() + ".ringfort.dev", name, "--type=merge", "--patch", "spec: {" + spec + "}")
                .run();
    }

    void delete() {
        scenario.kubectl("delete", plural() + ".ringfort.dev", name, "--timeout=3m")
                .run();
    }

    void awaitReady() {
        awaitCondition("is Ready", ready -> ready.getStatus().equals("True"));
    }

    Condition awaitNotReady() {
        return awaitCondition("is not Ready", ready -> ready.getStatus().equals("False"));
    }

    Condition awaitReason(String reason) {
        return awaitCondition("says " + reason, ready -> ready.getReason().equals(reason));
    }

    /** The reasons of its Warning events. */
    List<String> warnings() {
        return scenario.client().v1().events().inNamespace(scenario.namespace()).list().getItems().stream()
                .filter(event -> event.getType().equals("Warning"))
                .filter(event -> event.getInvolvedObject().getKind().equals(kind))
                .filter(event -> event.getInvolvedObject().getName().equals(name))
                .map(Event::getReason)
                .toList();
    }

    JsonNode read() {
        String json = scenario.client()
                .raw("/apis/ringfort.dev/v1alpha1/namespaces/%s/%s/%s".formatted(scenario.namespace(), plural(), name));
        assertThat(json).as("%s %s", kind, name).isNotNull();
        return scenario.client().getKubernetesSerialization().unmarshal(json, JsonNode.class);
    }

    private Condition awaitCondition(String what, Predicate<Condition> wanted) {
        return await("%s %s %s".formatted(kind, name, what))
                .until(new Follower(), ready -> ready.filter(wanted).isPresent())
                .orElseThrow();
    }

    /** The Ready condition, unless the status speaks of an older spec. */
    private Optional<Condition> ready() {
        JsonNode resource = read();
        return resource.at("/status/conditions")
                .valueStream()
                .filter(_ -> resource.at("/status/observedGeneration").equals(resource.at("/metadata/generation")))
                .map(condition ->
                        scenario.client().getKubernetesSerialization().convertValue(condition, Condition.class))
                .filter(condition -> condition.getType().equals("Ready"))
                .findFirst();
    }

    private String plural() {
        return kind.toLowerCase(Locale.ROOT) + "s";
    }

    /** Reads the condition, logs each new reason, and gives up when nothing changes any more. For one thread at a time. */
    private final class Follower implements Callable<Optional<Condition>> {
        private Optional<Condition> last = Optional.empty();
        private Instant changed = Instant.now();

        @Override
        public Optional<Condition> call() {
            Optional<Condition> ready = ready();
            if (!ready.map(Condition::getReason).equals(last.map(Condition::getReason))) {
                ready.ifPresent(now -> LOG.info("{} {}: {}: {}", kind, name, now.getReason(), now.getMessage()));
            }
            if (!ready.equals(last)) {
                last = ready;
                changed = Instant.now();
            }
            assertThat(Duration.between(changed, Instant.now()))
                    .as("how long %s %s has stood at %s", kind, name, ready)
                    .isLessThan(STANDSTILL);
            return ready;
        }
    }
}
