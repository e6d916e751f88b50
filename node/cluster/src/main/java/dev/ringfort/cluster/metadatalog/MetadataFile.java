package dev.ringfort.cluster.metadatalog;

import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.SealedFile;
import java.nio.file.Path;
import java.util.Optional;

/** A node's copy of the metadata on disk. It exists from the node's first start, empty until it has heard from its cluster. */
public final class MetadataFile {
    private final SealedFile file;

    public MetadataFile(Disk disk, Path path) {
        file = new SealedFile(disk, path, "metadata", 1);
    }

    public void createEmpty() {
        file.write(out -> out.bool(false));
    }

    public Optional<Metadata> read() {
        return file.read(in -> in.bool() ? Optional.of(Metadata.fromBytes(in.rest())) : Optional.<Metadata>empty())
                .orElseThrow(() -> new StartupException(
                        file.path() + " is missing, so the data beside it cannot be read. Restore the file."));
    }

    void write(Bytes metadata) {
        file.write(out -> out.bool(true).raw(metadata));
    }
}
