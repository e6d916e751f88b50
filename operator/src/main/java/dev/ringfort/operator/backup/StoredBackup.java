package dev.ringfort.operator.backup;

import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.BackupClient;
import dev.ringfort.admin.BackupName;
import dev.ringfort.operator.contact.Line;
import dev.ringfort.operator.resource.Backup;
import dev.ringfort.operator.resource.BackupStorage;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.UUID;

/** What a Backup resource stands for in its storage, where it is known by the resource's name and UID. */
record StoredBackup(KubernetesClient client, Backup resource, BackupStorage storage) {
    StoredBackup(KubernetesClient client, Backup resource) {
        this(client, resource, resource.getSpec().storage());
    }

    BackupName name() throws StorageKey.UnusableException {
        return new BackupName(
                StorageKey.open(client, resource, storage),
                resource.getMetadata().getName(),
                UUID.fromString(resource.getMetadata().getUid()));
    }

    void delete(Line line, Line.Contact contact) throws AdminException, StorageKey.UnusableException {
        new BackupClient(line.admin()).delete(contact.node(), name());
    }
}
