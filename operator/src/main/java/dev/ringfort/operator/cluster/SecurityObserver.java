package dev.ringfort.operator.cluster;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.ManagedRole;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.Role;
import dev.ringfort.operator.security.PublishedLogin;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at what {@link Securing} decides on, once the ring has been observed. */
record SecurityObserver(KubernetesClient client, AdminClient admin) {
    private static final Logger LOG = LoggerFactory.getLogger(SecurityObserver.class);

    Securing.Seen observe(Desired desired, Observed observed) {
        Cluster cluster = desired.cluster();
        Optional<List<ManagedRole>> managed =
                observed.contacts().findFirst().flatMap(node -> managedRoles(node.address()));
        boolean anyOfResources = managed.stream().flatMap(List::stream).anyMatch(PublishedLogin::isOfARoleResource);
        NetworkPolicy wanted = desired.manifests().policy(client.getNamespace());
        return new Securing.Seen(
                PublishedLogin.Found.read(
                        client,
                        cluster,
                        desired.names().superuser(),
                        desired.spec().securitySettings().superuserSecretName()),
                managed,
                anyOfResources ? owners(cluster) : Set.of(),
                Optional.ofNullable(client.resource(wanted).get()),
                wanted);
    }

    private Optional<List<ManagedRole>> managedRoles(InetSocketAddress node) {
        try {
            return Optional.of(admin.managedRoles(node));
        } catch (AdminException e) {
            LOG.debug("A node did not tell its roles: {}", e.getMessage());
            return Optional.empty();
        }
    }

    private Set<String> owners(Cluster cluster) {
        return client.resources(Role.class).inNamespace(cluster.getMetadata().getNamespace()).list().getItems().stream()
                .filter(role ->
                        role.getSpec().cluster().equals(cluster.getMetadata().getName()) && !role.isMarkedForDeletion())
                .map(PublishedLogin::ownerName)
                .collect(Collectors.toSet());
    }
}
