package dev.ringfort.cluster.metadatalog;

import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Lineage;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.SealedFile;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A node's copy of the metadata on disk. It exists from the node's first start, empty until it has heard from its cluster.
 *
 * <p>The node deletes every table and range that its metadata does not give it, so an older copy of this file must not pass
 * for the last. A second file beside it therefore notes the epoch, before anything acts on that.
 */
public final class MetadataFile {
    private final SealedFile file;
    private final SealedFile lastEpoch;

    public MetadataFile(Disk disk, Path path) {
        file = new SealedFile(disk, path, "metadata", 1);
        lastEpoch = new SealedFile(disk, path.resolveSibling("epoch"), "epoch", 1);
    }

    public void createEmpty() {
        file.write(out -> out.bool(false));
    }

    public Optional<Metadata> read() {
        Optional<Metadata> stored = file.read(
                        in -> in.bool() ? Optional.of(Metadata.fromBytes(in.rest())) : Optional.<Metadata>empty())
                .orElseThrow(() -> unusable("is missing, so the data beside it cannot be read"));
        lastEpoch
                .read(in -> new Metadata.Heading(Epoch.decode(in), Lineage.decode(in)))
                .filter(last -> stored.map(last::supersedes).orElse(true))
                .ifPresent(last -> {
                    throw unusable(
                            "is older than the data beside it, which has reached epoch %s and would be partly deleted"
                                    .formatted(last.epoch()));
                });
        return stored;
    }

    void write(Bytes metadata) {
        file.write(out -> out.bool(true).raw(metadata));
        var heading = Metadata.Heading.of(metadata);
        lastEpoch.write(out -> {
            heading.epoch().encode(out);
            heading.lineage().encode(out);
        });
    }

    private StartupException unusable(String why) {
        return new StartupException("%s %s. Restore its latest copy, or the whole folder; or replace the node."
                .formatted(file.path(), why));
    }
}
