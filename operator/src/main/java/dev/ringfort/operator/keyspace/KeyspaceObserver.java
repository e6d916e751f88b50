package dev.ringfort.operator.keyspace;

import static java.util.Objects.requireNonNull;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.KeyspaceSettings;
import dev.ringfort.admin.Ring;
import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.ledger.LedgerSecret;
import dev.ringfort.operator.manifest.Labels;
import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.Keyspace;
import dev.ringfort.operator.survey.Answer;
import dev.ringfort.operator.survey.Survey;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.InetSocketAddress;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Looks for a Keyspace's cluster, and asks its best-informed node about the keyspace. */
record KeyspaceObserver(KubernetesClient client, AdminClient admin, Survey survey) {

    /** The newest view; among equals, one on the side of a partition that can still change the metadata. */
    private static final Comparator<Contact> BEST_INFORMED = Comparator.comparing(
                    (Contact contact) -> contact.ring().epoch())
            .thenComparingLong(contact -> contact.ring().members().stream()
                    .filter(member -> member.voter() && member.up())
                    .count());

    private record Contact(InetSocketAddress node, Ring ring) {}

    Sighting observe(Keyspace resource) throws AdminException {
        String namespace = resource.getMetadata().getNamespace();
        var names = new Names(resource.getSpec().cluster());
        Cluster cluster = client.resources(Cluster.class)
                .inNamespace(namespace)
                .withName(names.cluster())
                .get();
        if (cluster == null || cluster.isMarkedForDeletion()) {
            return new Sighting.NoCluster();
        }
        Optional<Ledger> ledger =
                LedgerSecret.read(client, namespace, names).ledger().filter(Ledger::founded);
        Optional<Contact> contact = ledger.flatMap(found -> contact(namespace, names, found));
        if (contact.isEmpty()) {
            return new Sighting.NoNode(cluster.getSpec(), ledger.isPresent());
        }
        Optional<KeyspaceSettings> keyspace = admin.keyspace(contact.get().node(), resource.cqlName());
        boolean managerExists = keyspace.map(KeyspaceSettings::managedBy)
                .filter(manager -> namesTheSame(manager, resource))
                .isPresent();
        Ring ring = admin.ring(contact.get().node());
        return new Sighting.Reached(cluster.getSpec(), contact.get().node(), ring, keyspace, managerExists);
    }

    /** The cluster id is checked, since a pod's address may by now be another cluster's. */
    private Optional<Contact> contact(String namespace, Names names, Ledger ledger) {
        List<Pod> pods = client.pods()
                .inNamespace(namespace)
                .withLabels(Labels.of(names.cluster()))
                .list()
                .getItems();
        return survey.ask(pods).stream()
                .filter(Answer.Enrolled.class::isInstance)
                .map(Answer.Enrolled.class::cast)
                .filter(node -> node.serving() && node.clusterId().equals(ledger.clusterId()))
                .map(node -> new Contact(node.address(), requireNonNull(node.ring())))
                .max(BEST_INFORMED);
    }

    private boolean namesTheSame(String manager, Keyspace resource) {
        if (manager.equals(resource.getMetadata().getName())) {
            return true;
        }
        Keyspace other = client.resources(Keyspace.class)
                .inNamespace(resource.getMetadata().getNamespace())
                .withName(manager)
                .get();
        return other != null
                && other.getSpec().cluster().equals(resource.getSpec().cluster())
                && other.cqlName().equals(resource.cqlName());
    }
}
