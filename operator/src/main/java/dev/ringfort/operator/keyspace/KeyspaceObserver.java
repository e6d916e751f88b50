package dev.ringfort.operator.keyspace;

import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.KeyspaceSettings;
import dev.ringfort.operator.contact.Line;
import dev.ringfort.operator.resource.Keyspace;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.InetSocketAddress;
import java.util.Optional;

/** Asks the best-informed node of a Keyspace's cluster about the keyspace. */
record KeyspaceObserver(KubernetesClient client, Line line) {
    Sighting observe(Keyspace resource) throws AdminException {
        if (line.contact().isEmpty()) {
            return new Sighting.NoNode(line.cluster().getSpec(), line.founded());
        }
        InetSocketAddress node = line.contact().get().node();
        Optional<KeyspaceSettings> keyspace = line.admin().keyspace(node, resource.cqlName());
        boolean managerExists = keyspace.map(KeyspaceSettings::managedBy)
                .filter(manager -> namesTheSame(manager, resource))
                .isPresent();
        return new Sighting.Reached(line.cluster().getSpec(), node, line.admin().ring(node), keyspace, managerExists);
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
