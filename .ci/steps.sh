# What the parts of CI share.
step() { printf '\n== %s (%s)\n' "$*" "$(date +%T)"; }

has_shared() {
  [ -d "$SHARED/upstream" ] && return
  echo "No $SHARED folder: skipping the checks that need it."
  return 1
}
