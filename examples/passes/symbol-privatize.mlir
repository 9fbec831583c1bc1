// options: exclude=main
func.func @main() {
  return
}
func.func @helper() {
  return
}
