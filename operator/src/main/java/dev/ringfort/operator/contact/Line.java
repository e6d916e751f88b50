package dev.ringfort.operator.contact;

import static java.util.Objects.requireNonNull;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.BackupClient;
import dev.ringfort.admin.Ports;
import dev.ringfort.admin.Ring;
import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.ledger.LedgerSecret;
import dev.ringfort.operator.manifest.Labels;
import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.security.Keys;
import dev.ringfort.operator.survey.Answer;
import dev.ringfort.operator.survey.Survey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.net.InetSocketAddress;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A Cluster as the resources that name it reach it.
 *
 * @param founded whether a node has ever served
 * @param contact its best-informed node, unless none serves or it has yet to be restored
 */
public record Line(Cluster cluster, Keys keys, AdminClient admin, boolean founded, Optional<Contact> contact) {
    /** The newest view; among equals, one on the side of a partition that can still change the metadata. */
    private static final Comparator<Contact> BEST_INFORMED = Comparator.comparing(
                    (Contact contact) -> contact.ring().epoch())
            .thenComparingLong(contact -> contact.ring().members().stream()
                    .filter(member -> member.voter() && member.up())
                    .count());

    public record Contact(InetSocketAddress node, Ring ring) {}

    /** Only ever within the resource's own namespace. Empty if there is no such Cluster, or it is being deleted. */
    public static Optional<Line> from(
            HasMetadata resource, String clusterName, KubernetesClient client, AdminClients admins) {
        String namespace = resource.getMetadata().getNamespace();
        Cluster cluster = client.resources(Cluster.class)
                .inNamespace(namespace)
                .withName(clusterName)
                .get();
        if (cluster == null || cluster.isMarkedForDeletion()) {
            return Optional.empty();
        }
        Keys keys = Keys.read(client, cluster);
        AdminClient admin = admins.of(keys);
        Optional<Ledger> ledger = LedgerSecret.read(client, namespace, new Names(clusterName))
                .ledger()
                .filter(Ledger::founded);
        Optional<Contact> contact = ledger.flatMap(found -> contact(
                new Survey(admin, Ports.ADMIN)
                        .ask(client.pods()
                                .inNamespace(namespace)
                                .withLabels(Labels.of(clusterName))
                                .list()
                                .getItems()),
                found));
        return Optional.of(new Line(
                cluster,
                keys,
                admin,
                ledger.isPresent(),
                contact.filter(found -> cluster.getSpec().restore() == null || isRestored(admin, found))));
    }

    /** Until then it must get no keyspace, no login for an application, and no backup that would show it empty. */
    private static boolean isRestored(AdminClient admin, Contact contact) {
        try {
            return new BackupClient(admin).restored(contact.node()).done();
        } catch (AdminException _) {
            return false;
        }
    }

    /** A change in a Cluster, its status included, may be what the resources that name it wait for. */
    public static <R extends HasMetadata> EventSource<Cluster, R> watchClusters(
            Class<R> kind, Function<R, String> clusterOf, EventSourceContext<R> context) {
        var clusters = InformerEventSourceConfiguration.from(Cluster.class, kind)
                .withNamespacesInheritedFromController()
                .withSecondaryToPrimaryMapper(cluster -> context.getPrimaryCache()
                        .list(
                                cluster.getMetadata().getNamespace(),
                                resource -> clusterOf
                                        .apply(resource)
                                        .equals(cluster.getMetadata().getName()))
                        .map(ResourceID::fromResource)
                        .collect(Collectors.toSet()))
                .build();
        return new InformerEventSource<>(clusters, context);
    }

    /** The cluster id is checked, since two clusters may have been given the same certificates. */
    private static Optional<Contact> contact(List<Answer> answers, Ledger ledger) {
        return answers.stream()
                .filter(Answer.Enrolled.class::isInstance)
                .map(Answer.Enrolled.class::cast)
                .filter(node -> node.serving() && node.clusterId().equals(ledger.clusterId()))
                .map(node -> new Contact(node.address(), requireNonNull(node.ring())))
                .max(BEST_INFORMED);
    }
}
