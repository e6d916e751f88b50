package dev.ringfort.e2e.kubernetes;

import dev.ringfort.e2e.program.Program;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.File;
import java.util.Objects;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a test class a namespace of its own. After a failure it skips the remaining tests and keeps the namespace, so
 * that e2e/run reports the state in which the failure happened. For JUnit's thread.
 */
final class Scenario implements BeforeAllCallback, AfterAllCallback, ExecutionCondition, TestWatcher {
    static final String OPERATOR_NAMESPACE = "ringfort-system";

    private static final Logger LOG = LoggerFactory.getLogger(Scenario.class);

    // Not KUBECONFIG: the suite cordons nodes and kills pods, and must never find a developer's own cluster.
    private final String kubeconfig =
            Objects.requireNonNull(System.getProperty("e2e.kubeconfig"), "run these tests with e2e/run");
    private final KubernetesClient client = new KubernetesClientBuilder()
            .withConfig(Config.fromKubeconfig(new File(kubeconfig)))
            .build();
    private final String namespace;
    private boolean failed;

    Scenario(String namespace) {
        this.namespace = namespace;
    }

    KubernetesClient client() {
        return client;
    }

    String namespace() {
        return namespace;
    }

    String kubeconfig() {
        return kubeconfig;
    }

    boolean failed() {
        return failed;
    }

    void apply(String manifest) {
        kubectl("apply", "-f", "-").reading(manifest).run();
    }

    Program kubectl(String... arguments) {
        return Program.of("kubectl", "--kubeconfig", kubeconfig, "--namespace", namespace)
                .with(arguments);
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        client.resource(new NamespaceBuilder()
                        .withNewMetadata()
                        .withName(namespace)
                        .addToLabels("pod-security.kubernetes.io/enforce", "restricted")
                        .endMetadata()
                        .build())
                .create();
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return failed
                ? ConditionEvaluationResult.disabled("an earlier test failed")
                : ConditionEvaluationResult.enabled("no test has failed");
    }

    @Override
    public void testSuccessful(ExtensionContext context) {
        LOG.info("passed: {}", context.getDisplayName());
    }

    @Override
    public void testFailed(ExtensionContext context, Throwable cause) {
        LOG.error("failed: {}: {}", context.getDisplayName(), cause.toString());
        failed = true;
    }

    @Override
    public void afterAll(ExtensionContext context) {
        try (client) {
            if (!failed) {
                client.namespaces().withName(namespace).delete();
            }
        }
    }
}
