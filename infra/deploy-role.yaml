AWSTemplateFormatVersion: "2010-09-09"
Description: A role with which one GitHub environment deploys one askback stack, in this region.

Parameters:
  Repository:
    Type: String
    Description: As in the `sub` claim of its tokens, either OWNER/NAME or OWNER@ID/NAME@ID.
    AllowedPattern: "[A-Za-z0-9_-]+(@[0-9]+)?/[A-Za-z0-9._-]+(@[0-9]+)?"
  Environment:
    Type: String
    Description: The GitHub environment whose jobs may take the role.
    Default: production
    AllowedPattern: "[A-Za-z0-9._-]+"
  StackName:
    Type: String
    Description: The askback stack. Access is granted to names that start with it and a hyphen.
    Default: askback
    AllowedPattern: "[A-Za-z][A-Za-z0-9-]*"
    MaxLength: 18 # CloudFormation would shorten a longer one in the names that it makes up.
  SenderEmail:
    Type: String
    Description: The address that the stack's mail comes from.
    AllowedPattern: "[^*?@ ]+@[^*?@ ]+"
  OtherSenders:
    Type: String
    Description: The addresses that the sender may be changed to, as a pattern such as *@example.com.
    Default: "*"
    AllowedPattern: "[^ ]+"
  DomainName:
    Type: String
    Description: The askback stack's DomainName. With one, the role may also change the account's CloudFront distributions.
    Default: ""
    AllowedPattern: "[a-z0-9.-]*"

Conditions:
  HasDomain: !Not [!Equals [!Ref DomainName, ""]]

Resources:
  Artifacts:
    Type: AWS::S3::Bucket

  # Without it, a template could give a function any permission in the account.
  Boundary:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action:
              - dynamodb:GetItem
              - dynamodb:Query
              - dynamodb:PutItem
              - dynamodb:UpdateItem
              - dynamodb:DeleteItem
              - dynamodb:DescribeStream
              - dynamodb:GetRecords
              - dynamodb:GetShardIterator
              - logs:CreateLogStream
              - logs:PutLogEvents
              - sqs:SendMessage
            Resource:
              - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${StackName}-*
              - !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:${StackName}-*
              - !Sub arn:${AWS::Partition}:sqs:${AWS::Region}:${AWS::AccountId}:${StackName}-*
          - Effect: Allow
            Action: dynamodb:ListStreams
            Resource: "*"
          - Sid: SendMail
            Effect: Allow
            Action: ses:SendEmail
            Resource: !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:*
            Condition:
              StringLike:
                ses:FromAddress: [!Ref SenderEmail, !Ref OtherSenders]
          - Effect: Allow
            Action: sns:Publish
            NotResource: !Sub arn:${AWS::Partition}:sns:*:*:*
          - Effect: Allow
            Action: sms-voice:SendTextMessage
            Resource: "*"
            Condition:
              StringEquals:
                aws:CalledViaLast: sns.amazonaws.com

  DeployRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sts:AssumeRoleWithWebIdentity
            Principal:
              Federated: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:oidc-provider/token.actions.githubusercontent.com
            Condition:
              StringEquals:
                token.actions.githubusercontent.com:aud: sts.amazonaws.com
                token.actions.githubusercontent.com:sub: !Sub repo:${Repository}:environment:${Environment}
      Policies:
        - PolicyName: deploy
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["s3:GetObject", "s3:PutObject", "s3:AbortMultipartUpload", "s3:ListBucket"]
                Resource: [!GetAtt Artifacts.Arn, !Sub "${Artifacts.Arn}/*"]
              - Effect: Allow
                Action:
                  - cloudformation:CreateChangeSet
                  - cloudformation:ExecuteChangeSet
                  - cloudformation:Describe*
                  - cloudformation:Get*
                Resource:
                  - !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:stack/${StackName}/*
                  - !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:aws:transform/Serverless-2016-10-31
              - Effect: Allow
                Action: cloudformation:*
                Resource:
                  - !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:stack/${StackName}-Roles-*
                  - !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:stack/${StackName}-Alarms-*

              # Whoever replaces the functions' code has these resources anyway.
              - Effect: Allow
                Action: ["cloudwatch:*", "dynamodb:*", "events:*", "lambda:*", "logs:*", "sns:*", "sqs:*"]
                Resource:
                  - !Sub arn:${AWS::Partition}:cloudwatch:${AWS::Region}:${AWS::AccountId}:alarm:${StackName}-*
                  - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${StackName}-*
                  - !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:rule/${StackName}-*
                  - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${StackName}-*
                  - !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:${StackName}-*
                  - !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:${StackName}-*
                  - !Sub arn:${AWS::Partition}:sqs:${AWS::Region}:${AWS::AccountId}:${StackName}-*
              - Effect: Allow
                Action:
                  - lambda:CreateEventSourceMapping
                  - lambda:UpdateEventSourceMapping
                  - lambda:DeleteEventSourceMapping
                Resource: "*"
                Condition:
                  ArnLike:
                    lambda:FunctionArn: !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${StackName}-*
              # A mapping's ARN is a random id.
              - Effect: Allow
                Action: ["lambda:ListTags", "lambda:TagResource", "lambda:UntagResource"]
                Resource: !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:event-source-mapping:*
              # These are not checked against a name.
              - Effect: Allow
                Action:
                  - lambda:GetEventSourceMapping
                  - logs:DescribeIndexPolicies
                  - logs:DescribeLogGroups
                  - logs:DescribeResourcePolicies
                  - secretsmanager:GetRandomPassword
                Resource: "*"
              - Effect: Allow
                Action: ["ses:*EmailIdentity*", "ses:ListTagsForResource", "ses:TagResource", "ses:UntagResource"]
                Resource: !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/${SenderEmail}
              # Enough for a new sender, and too little to change or delete another's identity.
              - Effect: Allow
                Action: ["ses:CreateEmailIdentity", "ses:GetEmailIdentity", "ses:ListTagsForResource", "ses:TagResource"]
                Resource: !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/${OtherSenders}
              # A made-up name may begin with the stack's, or with the resource's alone.
              - Effect: Allow
                Action: ["ses:*ConfigurationSet*", "ses:ListTagsForResource", "ses:TagResource", "ses:UntagResource"]
                Resource:
                  - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:configuration-set/${StackName}-*
                  - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:configuration-set/MailSet-*

              # A secret's name leaves out its stack, so it is told by the tag that only AWS can set.
              - Effect: Allow
                Action: ["secretsmanager:CreateSecret", "secretsmanager:DescribeSecret", "secretsmanager:TagResource"]
                Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:Secret-*
              - Effect: Allow
                Action: secretsmanager:*
                Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:*
                Condition:
                  StringEquals:
                    aws:ResourceTag/aws:cloudformation:stack-name: !Ref StackName

              - Effect: Allow
                Action:
                  - iam:CreateRole
                  - iam:PutRolePermissionsBoundary
                  - iam:PutRolePolicy
                  - iam:DeleteRolePolicy
                  - iam:AttachRolePolicy
                  - iam:DetachRolePolicy
                Resource: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/${StackName}-Roles-*
                Condition:
                  ArnEquals:
                    iam:PermissionsBoundary: !Ref Boundary
              - Effect: Allow
                Action:
                  - iam:Get*
                  - iam:List*
                  - iam:TagRole
                  - iam:UntagRole
                  - iam:DeleteRole
                  - iam:CreatePolicy
                  - iam:CreatePolicyVersion
                  - iam:DeletePolicy
                  - iam:DeletePolicyVersion
                Resource:
                  - !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/${StackName}-Roles-*
                  - !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:policy/${StackName}-Roles-*
              - Effect: Allow
                Action: iam:PassRole
                Resource: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/${StackName}-Roles-*
                Condition:
                  StringEquals:
                    iam:PassedToService: lambda.amazonaws.com

  DomainPolicy:
    Type: AWS::IAM::Policy
    Condition: HasDomain
    Properties:
      PolicyName: domain
      Roles: [!Ref DeployRole]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: cloudformation:*
            Resource:
              - !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:stack/${StackName}-WebDomain-*
              - !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:stack/${StackName}-McpDomain-*
          - Effect: Allow
            Action: ["secretsmanager:CreateSecret", "secretsmanager:DescribeSecret", "secretsmanager:TagResource"]
            Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:OriginSecret-*
          # A distribution's ARN is a random id. CloudFormation lists the first three for any distribution.
          - Effect: Allow
            Action:
              - cloudfront:CreateConnectionGroup
              - cloudfront:GetConnectionGroup
              - cloudfront:GetVpcOrigin
              - cloudfront:CreateDistribution
              - cloudfront:DeleteDistribution
              - cloudfront:GetDistribution
              - cloudfront:GetDistributionConfig
              - cloudfront:UpdateDistribution
              - cloudfront:ListTagsForResource
              - cloudfront:TagResource
              - cloudfront:UntagResource
              - acm:DescribeCertificate
              - route53:GetChange
              - route53:GetHostedZone
              - route53:ListResourceRecordSets
            Resource: "*"
          - Effect: Allow
            Action: route53:ChangeResourceRecordSets
            Resource: !Sub arn:${AWS::Partition}:route53:::hostedzone/*
            Condition:
              ForAllValues:StringEquals:
                route53:ChangeResourceRecordSetsNormalizedRecordNames: [!Ref DomainName, !Sub "mcp.${DomainName}"]

Outputs:
  RoleArn:
    Description: The role for the workflow to take.
    Value: !GetAtt DeployRole.Arn
  Bucket:
    Description: For `sam deploy --s3-bucket`.
    Value: !Ref Artifacts
  PermissionsBoundary:
    Description: For the askback stack's parameter of this name.
    Value: !Ref Boundary
