package dev.ringfort.server.archive;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.storage.store.Pin;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;

/** Puts one member's part of a backup into an archive. For one thread, which waits. */
public final class Uploader {
    /** An object is held in memory, so that a request can be repeated. */
    private static final int OBJECT_BYTES = 4 << 20;

    private final Archive archive;
    private final Bucket bucket;
    private final String name;
    private final Heading heading;
    private final HostId member;

    Uploader(Archive archive, Bucket bucket, String name, Heading heading, HostId member) {
        this.archive = archive;
        this.bucket = bucket;
        this.name = name;
        this.heading = heading;
        this.member = member;
    }

    /** An empty object that says that the file was found damaged. */
    static String warningOf(StoredFile file) {
        return StoredFile.folderOf(file.owner()) + file.name() + ".damaged";
    }

    /**
     * The member's files in the cluster's latest complete backup, by their names, which no {@link Sweep} takes from now on.
     * The claim is written first, and that backup is then seen to be still there: so one or the other always covers them.
     */
    public Map<String, StoredFile> claimEarlier(Metadata metadata) {
        Optional<String> base = archive.latestOf(heading.cluster());
        Inventory earlier = base.flatMap(archive::findManifest).orElse(null);
        if (earlier == null) {
            return Map.of();
        }
        var claim = new Inventory(
                heading,
                metadata,
                earlier.members().stream()
                        .filter(each -> each.member().equals(member))
                        .toList());
        // One for each base, as an attempt that is being replaced may still build on another.
        bucket.put(
                Archive.BACKUPS + name + Archive.CLAIMS + member + "-"
                        + earlier.heading().id(),
                Seal.around(claim::encode));
        if (base.flatMap(archive::findManifest)
                .filter(now -> now.heading().equals(earlier.heading()))
                .isEmpty()) {
            return Map.of();
        }
        Map<String, Long> sizes = archive.sizesOf(claim.files());
        return claim.files()
                .filter(file -> file.isIn(sizes) && !sizes.containsKey(warningOf(file)))
                .collect(Collectors.toMap(StoredFile::name, file -> file, (one, _) -> one));
    }

    /** The objects that earlier attempts of this backup have left. */
    public Map<String, Long> uploaded() {
        return bucket.list(StoredFile.folderOf(heading.id()));
    }

    /** Tells {@code progress} of each object's bytes, which may abandon the work by throwing. */
    public StoredFile upload(Pin.File file, Map<String, Long> uploaded, IntConsumer progress) {
        String fileName = StoredFile.nameOf(member, file);
        MessageDigest digest = StoredFile.digest("SHA-256");
        var object = new Encoder();
        int objects = 0;
        long bytes = 0;
        for (var crates = file.crates().iterator(); crates.hasNext(); ) {
            object.raw(crates.next().get().join());
            if (object.size() >= OBJECT_BYTES || !crates.hasNext()) {
                String key = StoredFile.keyOf(heading.id(), fileName, objects++);
                Bytes content = object.toBytes();
                digest.update(content.asBuffer());
                if (uploaded.getOrDefault(key, -1L) != content.length()) {
                    bucket.put(key, content);
                }
                bytes += content.length();
                progress.accept(content.length());
                object.clear();
            }
        }
        return new StoredFile(heading.id(), fileName, file.number(), bytes, objects, Bytes.wrap(digest.digest()));
    }

    /** Says that all of the member's files are there. */
    public void finish(Metadata metadata, Contribution contribution) {
        var part = new Inventory(archive.heading(name, heading.id()), metadata, List.of(contribution));
        bucket.put(Archive.BACKUPS + name + Archive.PARTS + member, Seal.around(part::encode));
    }
}
