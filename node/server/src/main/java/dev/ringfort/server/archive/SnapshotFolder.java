package dev.ringfort.server.archive;

import dev.ringfort.admin.BackupInfo;
import dev.ringfort.admin.BackupLocation;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.LocalDisk;
import dev.ringfort.storage.store.Pin;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A node's snapshots. Each is an {@link Archive} of its own, with one member's part whose files are hard links; so those of all
 * members, copied into one folder, lack only the manifest. Every call waits.
 */
public record SnapshotFolder(Path root) {
    /** The pins must be of the same metadata. */
    public BackupInfo take(String name, Metadata metadata, HostId member, List<Pin> pins) {
        var heading = new Heading(UUID.randomUUID(), metadata.cluster(), Instant.now());
        var disk = new LocalDisk();
        disk.createFolder(root);
        if (!root.resolve(name).toFile().mkdir()) {
            throw Files.exists(root.resolve(name))
                    ? BackupException.because("snapshot %s exists already", name)
                    : BackupException.because("%s cannot be written", root);
        }
        try (Archive archive = open(name)) {
            disk.syncFolder(root);
            var _ = archive.begin(name, heading);
            Path files = root.resolve(name).resolve(StoredFile.folderOf(heading.id()));
            disk.createFolder(files);
            var contribution = new Contribution(
                    member,
                    heading.id(),
                    heading.begun(),
                    pins.stream()
                            .map(pin -> Share.of(pin, file -> link(name, heading, member, file)))
                            .toList());
            disk.syncFolder(files);
            archive.uploader(name, heading, member).finish(metadata, contribution);
            return new Inventory(heading, metadata, List.of(contribution)).info(name, BackupInfo.State.COMPLETE);
        } catch (RuntimeException failure) {
            clear(name);
            throw failure;
        }
    }

    public List<BackupInfo> list(HostId member) {
        var disk = new LocalDisk();
        return !disk.exists(root)
                ? List.of()
                : disk.list(root).stream()
                        .map(path -> describe(String.valueOf(path.getFileName()), member))
                        .toList();
    }

    /** Succeeds if there is none of the name. */
    public void clear(String name) {
        var disk = new LocalDisk();
        if (disk.exists(root.resolve(name))) {
            // The part first, so that what a crash leaves does not pass for whole.
            var bucket = new FolderBucket(root.resolve(name));
            bucket.list(Archive.BACKUPS).keySet().forEach(bucket::delete);
            try (Stream<Path> paths = Files.walk(root.resolve(name))) {
                paths.sorted(Comparator.reverseOrder()).forEach(disk::delete);
            } catch (IOException e) {
                throw new UncheckedIOException("cannot delete snapshot " + name + ": " + e, e);
            }
        }
    }

    private BackupInfo describe(String name, HostId member) {
        try (Archive archive = open(name)) {
            return archive.read(name, Archive.BACKUPS + name + Archive.PARTS + member, Inventory::decode)
                    .map(part -> part.info(name, BackupInfo.State.COMPLETE))
                    .orElseGet(() -> new BackupInfo(name, BackupInfo.State.INCOMPLETE, null, null, null, 0, 0, 0));
        } catch (BackupException _) {
            return new BackupInfo(name, BackupInfo.State.DAMAGED, null, null, null, 0, 0, 0);
        }
    }

    private StoredFile link(String name, Heading heading, HostId member, Pin.File file) {
        String fileName = StoredFile.nameOf(member, file);
        try {
            Files.createLink(root.resolve(name).resolve(StoredFile.keyOf(heading.id(), fileName, 0)), file.path());
        } catch (IOException e) {
            throw new UncheckedIOException("cannot link " + file.path() + ": " + e, e);
        }
        MessageDigest digest = StoredFile.digest("SHA-256");
        file.crates().forEach(crate -> digest.update(crate.get().join().asBuffer()));
        return new StoredFile(heading.id(), fileName, file.number(), file.bytes(), 1, Bytes.wrap(digest.digest()));
    }

    private Archive open(String name) {
        return new Archive(BackupLocation.folder(root.resolve(name)));
    }
}
