import type { Schema } from "../../model/values/schema.js";
import { type Field, kindOf, mapChildTypes, type ObjectType, type Type } from "../../model/values/type.js";
import { type Dictionary, lookup, mapValues } from "../../support/records.js";

/**
 * No schema says which changes replace an object. These arguments of common types do, and a simulation takes a change
 * of any other for an update.
 */
const REPLACING: Dictionary<readonly string[]> = {
  aws_cloudwatch_log_group: ["name", "name_prefix"],
  aws_db_subnet_group: ["name", "name_prefix"],
  aws_dynamodb_table: ["name", "hash_key", "range_key"],
  aws_ecr_repository: ["name"],
  aws_iam_policy: ["name", "name_prefix", "path"],
  aws_iam_role: ["name", "name_prefix", "path"],
  aws_instance: ["ami", "availability_zone", "subnet_id"],
  aws_lambda_function: ["function_name"],
  aws_nat_gateway: ["allocation_id", "subnet_id"],
  aws_route: ["route_table_id", "destination_cidr_block"],
  aws_route_table: ["vpc_id"],
  aws_s3_bucket: ["bucket", "bucket_prefix"],
  aws_security_group: ["name", "name_prefix", "description", "vpc_id"],
  aws_sns_topic: ["name", "name_prefix"],
  aws_sqs_queue: ["name", "name_prefix", "fifo_queue"],
  aws_subnet: ["availability_zone", "cidr_block", "vpc_id"],
  aws_vpc: ["cidr_block"],
  local_file: ["filename", "content"],
  null_resource: ["triggers"],
  random_id: ["keepers", "byte_length", "prefix"],
  random_password: ["keepers", "length"],
  random_pet: ["keepers", "length", "prefix", "separator"],
  random_string: ["keepers", "length"],
};

/** A real provider's schema, as a simulation serves it. */
export function servedSchema(type: string, schema: Schema): Schema {
  const replacing = lookup(REPLACING, type) ?? [];
  const { fields } = plainInSets(schema.type, false) as ObjectType;
  const marked = mapValues(
    fields,
    (field, name): Field => (replacing.includes(name) ? { ...field, forcesReplace: true } : field),
  );
  return { ...schema, type: { kind: "object", fields: marked }, legacySdk: true };
}

/** The engine can't always tell which element of a set a computed value belongs to, so a set's have none. */
function plainInSets(type: Type, isInSet: boolean): Type {
  if (typeof type === "string" || type.kind !== "object") {
    return mapChildTypes(type, (child) => plainInSets(child, isInSet || kindOf(type) === "set"));
  }
  const plain = (field: Field): Field => ({
    ...field,
    type: field.syntax ? plainInSets(field.type, isInSet) : field.type,
    presence: (isInSet || field.type === "dynamic") && field.presence !== "required" ? undefined : field.presence,
  });
  return { ...type, fields: mapValues(type.fields, plain) };
}
