"""Read an option whose file was generated into another package."""

from app.shop.order_fpb import Order
from elsewhere.base.marks_fpb import Marks

order = Order.getDescriptor()
assert order.getFields()[0].getOptions().getExtension(Marks.unit) == "EUR"
imports = [each.getName() for each in order.getFile().getDependencies()]
assert imports == ["base/money.proto", "google/protobuf/duration.proto"], imports
print("done")
