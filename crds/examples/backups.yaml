# One backup now and one every night, of the cluster in two-datacenters.yaml. Create the bucket and the Secret first.
apiVersion: ringfort.dev/v1alpha1
kind: Backup
metadata:
  name: before-upgrade
spec:
  cluster: shop
  storage: {url: s3://backups/shop, endpoint: https://s3.example.com, secretName: backup-key}
---
apiVersion: ringfort.dev/v1alpha1
kind: BackupSchedule
metadata:
  name: nightly
spec:
  cluster: shop
  schedule: 0 3 * * *
  keep: 7
  storage: {url: s3://backups/shop, endpoint: https://s3.example.com, secretName: backup-key}
