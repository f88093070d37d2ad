# lab: provider 3.1.0: applies and settles
module "addons" {
  source = "./addons"
  web = {
    namspace = "kube-public" # expect: module-unread-key
  }
}
