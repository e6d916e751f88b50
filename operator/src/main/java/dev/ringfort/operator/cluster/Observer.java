package dev.ringfort.operator.cluster;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.KeyspaceSettings;
import dev.ringfort.admin.Ring;
import dev.ringfort.admin.TableSelection;
import dev.ringfort.admin.TableStats;
import dev.ringfort.operator.ledger.LedgerSecret;
import dev.ringfort.operator.manifest.Labels;
import dev.ringfort.operator.manifest.Manifests;
import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.resource.Keyspace;
import dev.ringfort.operator.security.Secrets;
import dev.ringfort.operator.survey.Answer;
import dev.ringfort.operator.survey.Survey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks at a cluster. It reads from the API server and not from the watches' caches: to the planner a missing claim or
 * Secret is a fact, and a cache may merely not have heard of it yet.
 */
record Observer(KubernetesClient client, AdminClient admin, Survey survey) {
    private static final Logger LOG = LoggerFactory.getLogger(Observer.class);
    private static final String DEFAULT_RACK = "rack1";

    Observed observe(Desired desired, LedgerSecret secret) {
        Names names = secret.names();
        List<HasMetadata> objects = new ArrayList<>();
        list(StatefulSet.class, secret).stream()
                .filter(found -> Labels.datacenter(found)
                        .map(names::datacenter)
                        .equals(Optional.of(found.getMetadata().getName())))
                .forEach(objects::add);
        objects.addAll(list(Service.class, secret));
        objects.addAll(list(PodDisruptionBudget.class, secret));
        if (desired.cluster().isMarkedForDeletion()) {
            Stream.of(names.superuser(), names.tls(), names.authority())
                    .flatMap(name -> Secrets.find(client, desired.cluster(), name).stream())
                    .filter(found -> Labels.carries(found, Labels.of(names.cluster())))
                    .forEach(objects::add);
        }
        List<Pod> pods = list(Pod.class, secret);
        // After the pods, whose claims are made before them: no pod is seen without the claim that it runs on.
        List<Claim> claims = list(PersistentVolumeClaim.class, secret).stream()
                .flatMap(claim -> names.slotOf(claim).map(slot -> Claim.of(slot, claim)).stream())
                .toList();
        Observed observed = withGroups(new Observed(secret.ledger(), objects, surveyed(names, pods), claims));
        return observed.contacts()
                .findFirst()
                .filter(_ -> observed.keyspacesMatter(desired))
                .flatMap(node -> keyspaces(node.address(), secret))
                .map(observed::with)
                .orElse(observed);
    }

    private Observed withGroups(Observed observed) {
        return observed.contacts()
                .findFirst()
                .map(node -> observed.with(groups(node.address())))
                .orElse(observed);
    }

    private Grouping.Seen groups(InetSocketAddress node) {
        try {
            return admin.managedGroups(node)
                    .<Grouping.Seen>map(Grouping.Seen.Groups::new)
                    .orElseGet(Grouping.Seen.TooOld::new);
        } catch (AdminException e) {
            LOG.debug("A node did not tell its workload groups: {}", e.getMessage());
            return new Grouping.Seen.Untold();
        }
    }

    /** Those that have a table or a resource. A node itself stands up for any other. */
    private Optional<List<Replication>> keyspaces(InetSocketAddress node, LedgerSecret secret) {
        List<Keyspace> resources =
                client.resources(Keyspace.class).inNamespace(secret.namespace()).list().getItems().stream()
                        .filter(resource -> resource.getSpec()
                                .cluster()
                                .equals(secret.names().cluster()))
                        .toList();
        try {
            Set<String> withTables = admin.tableStats(node, TableSelection.ALL).stream()
                    .map(TableStats::keyspace)
                    .collect(Collectors.toSet());
            Set<String> names = new TreeSet<>(withTables);
            resources.forEach(resource -> names.add(resource.cqlName()));
            List<Replication> keyspaces = new ArrayList<>();
            for (String name : names) {
                KeyspaceSettings found = admin.keyspace(node, name).orElse(null);
                if (found != null) {
                    keyspaces.add(new Replication(
                            name,
                            withTables.contains(name),
                            found.replication(),
                            wanted(name, found, resources),
                            filled(node, name, found)));
                }
            }
            return Optional.of(keyspaces);
        } catch (AdminException e) {
            LOG.warn("Cluster {} did not tell its keyspaces: {}", secret.names().cluster(), e.getMessage());
            return Optional.empty();
        }
    }

    /** Asks after the keyspace was read, so that any move to that replication shows. */
    private Map<String, Integer> filled(InetSocketAddress node, String name, KeyspaceSettings found)
            throws AdminException {
        Ring shares = admin.ring(node, name);
        return shares.move() != null && shares.move().keyspaces().contains(name)
                ? Replication.readFrom(shares)
                : found.replication();
    }

    private static Map<String, Integer> wanted(String name, KeyspaceSettings found, List<Keyspace> resources) {
        return resources.stream()
                .filter(resource -> resource.cqlName().equals(name))
                .filter(resource -> resource.getMetadata().getName().equals(found.managedBy()))
                .findFirst()
                .map(resource -> resource.getSpec().replication())
                .orElse(found.replication());
    }

    private List<NodePod> surveyed(Names names, List<Pod> pods) {
        List<Answer> answers = survey.ask(pods);
        List<NodePod> surveyed = new ArrayList<>();
        for (int i = 0; i < pods.size(); i++) {
            Pod pod = pods.get(i);
            Answer answer = answers.get(i);
            String rack = answer instanceof Answer.Empty ? rack(pod) : DEFAULT_RACK;
            names.slotOf(pod).ifPresent(slot -> surveyed.add(NodePod.of(slot, pod, rack, answer)));
        }
        return surveyed;
    }

    /** A rack is for life, so a machine that cannot be read is an error and not a machine without a zone. */
    private String rack(Pod pod) {
        Node machine = client.nodes().withName(pod.getSpec().getNodeName()).require();
        String zone = machine.getMetadata().getLabels().getOrDefault(Manifests.ZONE, "");
        return zone.isEmpty() ? DEFAULT_RACK : zone;
    }

    private <T extends HasMetadata> List<T> list(Class<T> kind, LedgerSecret secret) {
        return client.resources(kind)
                .inNamespace(secret.namespace())
                .withLabels(Labels.of(secret.names().cluster()))
                .list()
                .getItems();
    }
}
