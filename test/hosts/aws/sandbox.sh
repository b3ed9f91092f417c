#!/bin/sh
# Lays the file system out as Lambda does, in a mount namespace of its own, and runs the rest of its arguments there.
set -eu
task=$1 layer=$2 runtime=$3 lang=$4 tmp_mb=$5
shift 5

# The folders may lie under those that are about to be covered, so they are gathered first.
mount -t tmpfs tmpfs /mnt
gather() { mkdir "/mnt/$2" && mount --bind -o ro "$1" "/mnt/$2"; }
gather "$task" task
gather "$layer" opt
gather "$runtime" runtime
gather "$lang" lang
mount -o remount,ro /mnt
mount --rbind /mnt /var
mount --bind /mnt/opt /opt
mount -t tmpfs -o "size=${tmp_mb}m" tmpfs /tmp
# Lambda has no shared memory.
mount -t tmpfs -o ro tmpfs /dev/shm

cd /var/task
exec "$@"
