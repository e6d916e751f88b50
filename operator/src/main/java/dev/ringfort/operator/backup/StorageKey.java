package dev.ringfort.operator.backup;

import dev.ringfort.admin.BackupLocation;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.BackupStorage;
import dev.ringfort.operator.security.Secrets;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;

/** Joins a backup's storage with the key from its Secret. */
final class StorageKey {
    /** The Secret or the storage is of no use. The message holds nothing of the Secret's. */
    static final class UnusableException extends Exception {
        private static final long serialVersionUID = 1L;

        private UnusableException(String message) {
            super(message);
        }
    }

    private StorageKey() {}

    /** @param neighbour any resource in the Secret's namespace */
    static BackupLocation open(KubernetesClient client, HasMetadata neighbour, BackupStorage storage)
            throws UnusableException {
        Map<String, String> entries = Secrets.find(client, neighbour, storage.secretName())
                .map(Secrets::text)
                .orElseThrow(() -> new UnusableException("Secret " + storage.secretName() + " does not exist"));
        try {
            return new BackupLocation(
                    storage.url(), storage.endpoint(), storage.region(), BackupLocation.Key.in(entries));
        } catch (IllegalArgumentException e) {
            throw new UnusableException(
                    "the storage with Secret %s cannot be used: %s".formatted(storage.secretName(), e.getMessage()));
        }
    }

    static Finding failure(Reason onConflict, String attempt, Exception error) {
        return Finding.failure(
                error instanceof UnusableException ? Reason.SECRET_UNUSABLE : Reason.ofCall(error, onConflict),
                attempt,
                error);
    }
}
