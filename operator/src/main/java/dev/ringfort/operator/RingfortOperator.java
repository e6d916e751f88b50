package dev.ringfort.operator;

import static io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ringfort.admin.log.LogFormat;
import dev.ringfort.operator.backup.BackupReconciler;
import dev.ringfort.operator.backup.ScheduleReconciler;
import dev.ringfort.operator.cluster.ClusterReconciler;
import dev.ringfort.operator.cluster.DeletionReconciler;
import dev.ringfort.operator.contact.AdminClients;
import dev.ringfort.operator.keyspace.KeyspaceReconciler;
import dev.ringfort.operator.metrics.OperatorMetrics;
import dev.ringfort.operator.report.Reporter;
import dev.ringfort.operator.role.RoleReconciler;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.OperatorException;
import io.javaoperatorsdk.operator.RuntimeInfo;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The operator's command. It finds the API server as kubectl does, or through its pod's service account. */
@Command(
        name = "ringfort-operator",
        description = "Runs Ringfort's Cluster, Keyspace, Role, Backup and BackupSchedule resources.",
        showDefaultValues = true)
public final class RingfortOperator implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger(RingfortOperator.class);

    @Option(
            names = "--node-image",
            required = true,
            defaultValue = "${env:RINGFORT_NODE_IMAGE}",
            paramLabel = "IMAGE",
            description = "The image of a new Cluster that names none. Also RINGFORT_NODE_IMAGE.")
    private String nodeImage = "";

    @Option(
            names = "--namespace",
            defaultValue = "${env:RINGFORT_NAMESPACE:-}",
            paramLabel = "NAME",
            description = "The one namespace to serve, instead of all. Also RINGFORT_NAMESPACE.")
    private String namespace = "";

    @Option(
            names = "--lease",
            defaultValue = "${env:RINGFORT_LEASE:-ringfort-operator}",
            paramLabel = "NAME",
            description = "The Lease, in the operator's own namespace, whose holder alone acts. Also RINGFORT_LEASE.")
    private String lease = "";

    @Option(
            names = "--probe-port",
            defaultValue = "${env:RINGFORT_PROBE_PORT:-8080}",
            paramLabel = "PORT",
            description = "Where /livez, /readyz and /metrics are served. Also RINGFORT_PROBE_PORT.")
    private int probePort;

    @Option(
            names = "--log-format",
            defaultValue = "${env:RINGFORT_LOG_FORMAT:-text}",
            paramLabel = "FORMAT",
            description = "text or json. Also RINGFORT_LOG_FORMAT.")
    private LogFormat logFormat = LogFormat.TEXT;

    private final OperatorMetrics metrics = new OperatorMetrics();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    private RingfortOperator() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new RingfortOperator())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() throws InterruptedException {
        logFormat.install();
        Operator operator = operator(kubernetes(), new AdminClients());
        RuntimeInfo state = operator.getRuntimeInfo();
        try {
            Probes.serve(
                    new InetSocketAddress(probePort),
                    () -> state.isStarted() && state.allEventSourcesAreHealthy(),
                    metrics);
            operator.start();
            metrics.startListingResources();
        } catch (IOException e) {
            LOG.error("Cannot serve the probes on port {}: {}", probePort, e.getMessage());
            return 1;
        } catch (OperatorException e) {
            LOG.error(
                    "Cannot watch the API server. Is it reachable, and are Ringfort's CRDs and RBAC rules installed?",
                    e);
            return 1;
        }
        // No shutdown hook: it is safe to die anywhere, and the SDK's stop exits in turn, which would block in a hook.
        Thread.currentThread().join();
        return 0;
    }

    private Operator operator(KubernetesClient client, AdminClients admins) {
        var reporter = new Reporter(client, InstantSource.system());
        var election = aLeaderElectionConfiguration(lease).build();
        var operator = new Operator(settings -> settings.withKubernetesClient(client)
                .withLeaderElectionConfiguration(election)
                .withMetrics(metrics));
        var clusters = new ClusterReconciler(client, admins, reporter, nodeImage);
        operator.register(clusters, this::configure);
        operator.register(new DeletionReconciler(client, clusters), this::configure);
        operator.register(new KeyspaceReconciler(client, admins, reporter), this::configure);
        operator.register(new RoleReconciler(client, admins, reporter), this::configure);
        operator.register(new BackupReconciler(client, admins, reporter), this::configure);
        operator.register(new ScheduleReconciler(client, admins, reporter), this::configure);
        return operator;
    }

    private void configure(ControllerConfigurationOverrider<?> controller) {
        // The SDK would give up after five attempts, and leave the resource as it is until it is next edited.
        controller.withRetry(new GenericRetry()
                .withoutMaxAttempts()
                .setMaxInterval(Duration.ofSeconds(30).toMillis()));
        if (!namespace.isEmpty()) {
            controller.settingNamespace(namespace);
        }
    }

    /** Ignores unknown fields, since CRDs are upgraded before the operator is. */
    private static KubernetesClient kubernetes() {
        var json = new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        return new KubernetesClientBuilder()
                .withKubernetesSerialization(new KubernetesSerialization(json, true))
                .build();
    }
}
